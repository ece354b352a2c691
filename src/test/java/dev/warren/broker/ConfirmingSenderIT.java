package dev.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.PublishStatus;
import dev.warren.config.Settings;
import dev.warren.message.Envelope;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestBroker;
import dev.warren.testing.Waiting;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A proxy spoils the confirms of the connection's first channel, and leaves all else alone. */
class ConfirmingSenderIT {
    // A method's class and number.
    private static final int BASIC_ACK = 60 << 16 | 80;
    private static final int CHANNEL_CLOSE_OK = 20 << 16 | 41;

    private final AtomicBoolean closed = new AtomicBoolean();

    @Test
    void aChannelThatHasMissedAConfirmIsReplaced() throws IOException {
        try (TestBroker broker = new TestBroker();
                Proxy proxy = new Proxy(broker.port())) {
            broker.with(channel -> channel.queueDeclare("orders", true, false, false, null));
            proxy.editReplies(this::spoilConfirms);
            Map<String, String> keys =
                    Map.of("warren.broker.uri", broker.uriVia(proxy.port()), "warren.publish.timeout", "1s");
            Settings settings = Settings.read(keys.keySet(), keys::get, Set.of());
            ConnectionProducer connections = new LocalConnections(settings);
            BrokerConnection connection = connections.publishing();
            ConfirmingSender sender =
                    new ConfirmingSender(connection, new DirectReplyTo(connection, connections), settings);
            sender.threads = new PlainThreads();
            Waiting.until(connection::open);

            Waiting.until(() -> send(sender) == PublishStatus.UNCONFIRMED);

            Waiting.eventually(() -> assertThat(send(sender)).isEqualTo(Confirm.ACCEPTED.status()));
            Waiting.until(closed::get);
            connection.close();
        }
    }

    private static PublishStatus send(ConfirmingSender sender) {
        Envelope message = new Envelope("", "orders", TestBroker.persistent().build(), new byte[1]);
        return sender.sendInOrder(List.of(message), List.of("key"), () -> true)
                .get(0)
                .status();
    }

    /** A frame has its channel at byte 1, its size at 3, its method at 7, and the confirmed message's number at 11. */
    private void spoilConfirms(ByteBuffer frames) {
        for (int at = 0; !closed.get() && at + 11 < frames.limit(); at += 8 + frames.getInt(at + 3)) {
            int method = frames.getShort(at + 1) == 1 ? frames.getInt(at + 7) : 0;
            if (method == BASIC_ACK) {
                frames.putLong(at + 11, 0);
            } else if (method == CHANNEL_CLOSE_OK) {
                closed.set(true);
            }
        }
    }

    private static final class PlainThreads implements ManagedThreadFactory {
        @Override
        public Thread newThread(Runnable work) {
            return new Thread(work);
        }

        @Override
        public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
            throw new UnsupportedOperationException();
        }
    }
}
