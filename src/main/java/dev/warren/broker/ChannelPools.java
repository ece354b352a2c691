package dev.warren.broker;

import dev.warren.message.Envelope;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The idle publishing channels of the main connection and of the {@link SpareConnection}, and which a message takes. */
final class ChannelPools {
    private static final int MAX_VIA_SPARE = 10_000;

    record Pool(BrokerConnection connection, Deque<ConfirmChannel> idle) {
        ConfirmChannel take() throws IOException {
            ConfirmChannel channel;
            while ((channel = idle.poll()) != null) {
                if (channel.isOpen()) {
                    return channel;
                }
            }
            return new ConfirmChannel(connection.createChannel());
        }
    }

    private final SpareConnection spareConnection;
    private final Pool main;
    private final Pool spare;

    /** The queues and exchanges that missed a confirm on the main connection. A node lags for some queues, not for all. */
    private final Set<String> viaSpare = ConcurrentHashMap.newKeySet();

    ChannelPools(BrokerConnection connection, SpareConnection spareConnection) {
        this.spareConnection = spareConnection;
        this.main = new Pool(connection, new ConcurrentLinkedDeque<>());
        this.spare = new Pool(spareConnection.connection(), new ConcurrentLinkedDeque<>());
    }

    Pool poolFor(List<Envelope> messages) {
        boolean avoidsMain = !viaSpare.isEmpty()
                && messages.stream().map(ChannelPools::destination).anyMatch(viaSpare::contains);
        return avoidsMain && spareConnection.isUsable() ? spare : main;
    }

    /** Later messages to its destination take the other pool. */
    void missedConfirm(Pool pool, Envelope message) {
        if (pool.connection().problem().isPresent()) {
            return; // an alarm blocks every node, and a closed connection is replaced
        }
        if (pool.equals(spare)) {
            viaSpare.remove(destination(message));
        } else if (spareConnection.isUsable() && viaSpare.size() < MAX_VIA_SPARE) {
            viaSpare.add(destination(message));
        }
    }

    private static String destination(Envelope message) {
        return message.exchange().isEmpty() ? message.routingKey() : message.exchange();
    }
}
