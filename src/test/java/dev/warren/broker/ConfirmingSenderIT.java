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
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A proxy spoils confirms, and leaves all else alone. */
class ConfirmingSenderIT {
    // A method's class and number.
    private static final int BASIC_ACK = 60 << 16 | 80;
    private static final int CHANNEL_CLOSE_OK = 20 << 16 | 41;

    private final AtomicBoolean closed = new AtomicBoolean();
    private BrokerConnection connection;
    private SpareConnections spares;

    @Test
    void aChannelThatHasMissedAConfirmIsReplaced() throws IOException {
        try (TestBroker broker = new TestBroker();
                Proxy proxy = new Proxy(broker.port())) {
            broker.with(channel -> channel.queueDeclare("orders", true, false, false, null));
            proxy.editReplies(frames -> spoilConfirms(frames, channel -> channel == 1 && !closed.get()));
            ConfirmingSender sender = connect(broker.uriVia(proxy.port()));

            Waiting.until(() -> send(sender) == PublishStatus.UNCONFIRMED);

            Waiting.eventually(() -> assertThat(send(sender)).isEqualTo(Confirm.ACCEPTED.status()));
            Waiting.until(closed::get);
        }
    }

    @Test
    void afterAMissedConfirmAnotherNodeIsUsed() throws IOException {
        try (TestBroker broker = new TestBroker();
                Proxy one = new Proxy(broker.port());
                Proxy other = new Proxy(broker.port())) {
            broker.with(channel -> channel.queueDeclare("orders", true, false, false, null));
            ConfirmingSender sender = connect(broker.uriVia(one.port()) + "," + broker.uriVia(other.port()));
            Proxy first = one.openConnections() == 1 ? one : other;
            spares.step();
            first.editReplies(frames -> spoilConfirms(frames, channel -> true));

            assertThat(send(sender)).isEqualTo(PublishStatus.UNCONFIRMED);

            Waiting.eventually(() -> assertThat(send(sender)).isEqualTo(Confirm.ACCEPTED.status()));
        }
    }

    @AfterEach
    void close() {
        spares.close();
        connection.close();
    }

    private ConfirmingSender connect(String uris) {
        Map<String, String> keys = Map.of("warren.broker.uri", uris, "warren.publish.timeout", "1s");
        Settings settings = Settings.read(keys.keySet(), keys::get, Set.of());
        ConnectionProducer connections = new LocalConnections(settings);
        connection = connections.publishing();
        spares = new SpareConnections(connection, connections.consuming(), connections);
        ConfirmingSender sender =
                new ConfirmingSender(connection, spares, new DirectReplyTo(connection, connections), settings);
        sender.threads = new PlainThreads();
        Waiting.until(connection::open);
        return sender;
    }

    private static PublishStatus send(ConfirmingSender sender) {
        Envelope message = new Envelope("", "orders", TestBroker.persistent().build(), new byte[1]);
        return sender.sendInOrder(List.of(message), List.of("key"), () -> true)
                .get(0)
                .status();
    }

    /** A frame has its channel at byte 1, its size at 3, its method at 7, and the confirmed message's number at 11. */
    private void spoilConfirms(ByteBuffer frames, IntPredicate channels) {
        for (int at = 0; at + 11 < frames.limit(); at += 8 + frames.getInt(at + 3)) {
            int method = channels.test(frames.getShort(at + 1)) ? frames.getInt(at + 7) : 0;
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
