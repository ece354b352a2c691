package dev.warren.consumer;

/** What the broker is told of a delivery. */
enum Reply {
    ACK,
    /** A nack that returns it to the head of its queue. */
    REQUEUE,
    /** A nack that sends it to {@code warren.dead}. */
    REJECT
}
