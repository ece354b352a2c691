package dev.warren.handler;

import dev.warren.message.Envelope;
import java.util.Optional;

/** Handles one queue's messages. Several workers call it at once, each inside a transaction in which the id is claimed. */
public interface Handler {
    /**
     * An exception is a failed attempt: permanent if it is, or was caused by, a {@link dev.warren.PermanentFailure}. One
     * that comes of a database outage spends no attempt.
     */
    Outcome handle(InboundMessage message) throws Exception;

    /** What an exception from {@link BatchHandler#handleAll}, or from flushing this message's work, means for it. */
    default Outcome outcomeOf(Throwable thrown, Envelope message) {
        return Outcome.thrown(thrown);
    }

    /** Equal for messages that go to one system, so that the success of one disproves the outage that another reports. */
    default Object destinationOf(Envelope message) {
        return this;
    }

    /** Whether it may leave changes in the persistence context. */
    default boolean usesEntities() {
        return true;
    }

    /** Whether all effects are in the database, so that many messages may share a transaction and be run again. */
    default boolean groupCommit() {
        return false;
    }

    /** Whether all effects are outside the database. Such a handler is called in no transaction. */
    default boolean isRemote() {
        return false;
    }

    /** Whether only one worker of an instance may call it at a time. */
    default boolean serial() {
        return false;
    }

    /** Asks the destination whether it is there, without sending anything. Empty if it is. */
    default Optional<Outcome.Outage> probe() {
        return Optional.empty();
    }

    /** Like {@link #probe}, but made every few seconds while no messages come, so it must cost the destination little. */
    default Optional<Outcome.Outage> checkWhileIdle() {
        return Optional.empty();
    }

    /** Releases connections. No call comes after it. */
    default void close() {}
}
