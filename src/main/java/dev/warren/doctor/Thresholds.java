package dev.warren.doctor;

/**
 * Where a matter of degree becomes a finding. Each is the least value that draws one; rates are per second.
 *
 * @param floodSeconds how long a flood must have lasted, since bytes and messages are sampled at different moments
 */
record Thresholds(
        int connectionChurn,
        int channelChurn,
        int manyConnections,
        int manyChannels,
        int floodRate,
        int floodSeconds,
        int hotRate,
        int growingBacklog,
        int deepBacklog,
        int manyQueues,
        int idleQueues) {

    static final int CONNECTION_CHURN = 2;
    /** Above what a restart of a service with some hundred channels looks like in a five-second sample. */
    static final int CHANNEL_CHURN = 50;

    static final int MANY_CONNECTIONS = 200;
    static final int MANY_CHANNELS = 300;
    static final int FLOOD_RATE = 1_000;
    static final int FLOOD_SECONDS = 30;
    static final int HOT_RATE = 15_000;
    static final int GROWING_BACKLOG = 10_000;
    static final int DEEP_BACKLOG = 100_000;
    static final int MANY_QUEUES = 2_000;
    static final int IDLE_QUEUES = 50;

    static final int POLLS = 10;
    static final int POLL_RATE = 1;
    /** On the wire, with properties and framing. */
    static final int TINY_BYTES = 200;

    static final int REDELIVERY_RATE = 5;
    static final int REDELIVERIES_PER_ACK = 10;
    static final int DRAIN_SECONDS = 300;
    static final int UNATTENDED_BACKLOG = 1_000;
    static final int MOST_PRIORITIES = 5;
    /** The way to say "no limit" that every version understands is a huge one. */
    static final int ENDLESS_DELIVERIES = 1_000_000_000;

    static final Thresholds DEFAULT = new Thresholds(
            CONNECTION_CHURN,
            CHANNEL_CHURN,
            MANY_CONNECTIONS,
            MANY_CHANNELS,
            FLOOD_RATE,
            FLOOD_SECONDS,
            HOT_RATE,
            GROWING_BACKLOG,
            DEEP_BACKLOG,
            MANY_QUEUES,
            IDLE_QUEUES);
}
