package dev.warren.broker;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Keeps a {@link SpareConnection} for publishing, and one for consuming. */
@Singleton
public class SpareConnections {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final SpareConnection publishing;
    private final SpareConnection consuming;

    @Inject
    SpareConnections(
            @Publishing BrokerConnection publishing,
            @Consuming BrokerConnection consuming,
            ConnectionProducer connections) {
        this.publishing = new SpareConnection(publishing, connections.create("publish-spare"));
        this.consuming = new SpareConnection(consuming, connections.create("consume-spare"));
    }

    SpareConnection publishing() {
        return publishing;
    }

    SpareConnection consuming() {
        return consuming;
    }

    /** Opens those that are closed, which may wait for a node that is down. Returns the time until the next step. */
    public Duration step() {
        publishing.maintain();
        consuming.maintain();
        return INTERVAL;
    }

    public void close() {
        publishing.connection().closePermanently();
        consuming.connection().closePermanently();
    }
}
