package dev.warren.consumer;

import dev.warren.broker.Received;

/** A delivery that a worker has taken. It has a reply once each of its messages, several for a pack, is settled. */
final class InHand {
    private final Received received;
    private int messages;
    private int open;
    private int remembered;
    private Reply reply = Reply.ACK;

    InHand(Received received) {
        this.received = received;
    }

    Received received() {
        return received;
    }

    void expect(int messages) {
        this.messages = messages;
        open = messages;
    }

    void settleOne(Reply given) {
        open--;
        reply = given == Reply.ACK ? reply : given;
    }

    /** For a message that the inbox would know if it came again, so that its ack is in no hurry. */
    void settleRemembered() {
        remembered++;
        settleOne(Reply.ACK);
    }

    boolean replyCanWait() {
        return remembered == messages;
    }

    boolean settled() {
        return open == 0;
    }

    Reply reply() {
        return reply;
    }
}
