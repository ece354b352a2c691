package dev.warren.consumer;

import java.util.List;
import java.util.Optional;

/** What a {@link Worker} does with the deliveries that it takes. */
interface Processor {
    /** Thrown to a thread that comes back from a handler after its worker has gone on without it. */
    final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** How many deliveries it would like at once. */
    int appetite();

    void accept(List<InHand> deliveries);

    boolean busy();

    /** Does one bounded piece of the work, and settles what that finishes. Gives the cause if it has to wait. */
    Optional<String> step() throws InterruptedException;

    /** The deliveries have gone back to the broker. It stays busy only to record outcomes that it already has. */
    void forgetUnstarted();

    /** After a wait: the cause, if there is still no point in trying. */
    default Optional<String> probe() {
        return Optional.empty();
    }

    /** From the watchdog. Gives true if the worker's thread is lost in a handler, and another has to take its place. */
    default boolean enforceTimeout() {
        return false;
    }

    /** From the thread that stops Warren: gives up the running handler, at no cost to its message. */
    default void cancel() {}
}
