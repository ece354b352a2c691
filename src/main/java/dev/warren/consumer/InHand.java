package dev.warren.consumer;

import dev.warren.broker.Received;

/** A delivery that a worker has taken. It has a reply once each of its messages, several for a pack, is settled. */
final class InHand {
    private final Received received;
    private int open;
    private Reply reply = Reply.ACK;

    InHand(Received received) {
        this.received = received;
    }

    Received received() {
        return received;
    }

    void expect(int messages) {
        open = messages;
    }

    void settleOne(Reply given) {
        open--;
        reply = given == Reply.ACK ? reply : given;
    }

    boolean settled() {
        return open == 0;
    }

    Reply reply() {
        return reply;
    }
}
