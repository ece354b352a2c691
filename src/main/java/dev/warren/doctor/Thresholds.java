package dev.warren.doctor;

/**
 * Where a matter of degree becomes a finding. Each is the least value that causes one; rates are per second.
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

    static final Thresholds DEFAULT = new Thresholds(
            /* connectionChurn= */ 2,
            // Above what a restart of a service with some hundred channels looks like in a five-second sample.
            /* channelChurn= */ 50,
            /* manyConnections= */ 200,
            /* manyChannels= */ 300,
            /* floodRate= */ 1_000,
            /* floodSeconds= */ 30,
            /* hotRate= */ 15_000,
            /* growingBacklog= */ 10_000,
            /* deepBacklog= */ 100_000,
            /* manyQueues= */ 2_000,
            /* idleQueues= */ 50);

    static final int POLLS = 10;
    static final int POLL_RATE = 1;
    /** On the wire, with properties and framing. */
    static final int TINY_BYTES = 200;

    static final int REDELIVERY_RATE = 5;
    static final int REDELIVERIES_PER_ACK = 10;
    static final int DRAIN_SECONDS = 300;
    static final int UNATTENDED_BACKLOG = 1_000;
    static final int MAX_PRIORITIES = 5;
    /** The way to say "no limit" that every version understands is a huge one. */
    static final int UNLIMITED_DELIVERIES = 1_000_000_000;
}
