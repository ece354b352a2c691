package dev.warren.chaos;

/**
 * One numbered message. The number is also its id.
 *
 * @param key null outside the ordered queue; within a key, numbers rise in the order of sending
 */
record Message(long number, String queue, String key, Fate fate) {
    static final String SQL = "sql";
    static final String EACH = "each";
    static final String OUTBOX = "outbox";
    static final String ORDERED = "ordered";

    /** Where the handler of {@link #OUTBOX} sends its messages on to. */
    static final String ONWARD = "onward";

    enum Fate {
        SUCCEEDS,
        FAILS_ONCE,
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
        return "{\"number\":" + number + ",\"fate\":\"" + fate + "\"}";
    }
}
