package dev.warren.chaos;

/**
 * One numbered message. The number is also its id.
 *
 * @param key null outside the ordered queue; within a key, numbers rise in the order of sending
 */
record Message(long number, ChaosQueue queue, String key, Fate fate) {
    enum Fate {
        SUCCEEDS,
        FAILS_ONCE,
        /** It is a dead letter until the operator replays it. */
        NEEDS_REPLAY,
        FAILS_ALWAYS,
        HOPELESS
    }

    boolean meantToDie() {
        return fate == Fate.FAILS_ALWAYS || fate == Fate.HOPELESS;
    }

    String id() {
        return Long.toString(number);
    }

    String body() {
        return queue == ChaosQueue.MAIL
                ? "{\"to\":\"ann@example.com\",\"subject\":\"" + number + "\"}"
                : "{\"number\":" + number + ",\"fate\":\"" + fate + "\"}";
    }
}
