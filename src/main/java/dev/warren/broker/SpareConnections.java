package dev.warren.broker;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;

/**
 * In a cluster, keeps a second connection for publishing and one for consuming, to another node than the first.
 *
 * <p>After a partition, one node's replica of a quorum queue can lag for minutes. That node then confirms nothing for the
 * queue on a new channel, and loses its deliveries, while the connection looks well. The other nodes work.
 */
@Singleton
public class SpareConnections {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Map<BrokerConnection, BrokerConnection> byMain;

    @Inject
    SpareConnections(
            @Publishing BrokerConnection publishing,
            @Consuming BrokerConnection consuming,
            ConnectionProducer connections) {
        byMain =
                Map.of(publishing, connections.create("publish-spare"), consuming, connections.create("consume-spare"));
    }

    /** It is never open while the settings name only one node that works. */
    BrokerConnection of(BrokerConnection main) {
        return requireNonNull(byMain.get(main));
    }

    /** Opens those that are closed, which may wait for a node that is down. Returns the time until the next step. */
    public Duration step() {
        byMain.forEach((main, spare) -> {
            if (main.isOpen()) {
                spare.openApartFrom(main);
            }
        });
        return INTERVAL;
    }

    public void close() {
        byMain.values().forEach(BrokerConnection::close);
    }
}
