package dev.warren;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the method of a CDI bean that handles a queue's messages.
 *
 * <p>The method is public, returns its reply or nothing, and takes one parameter: {@code String}, {@code byte[]}, a type
 * that JSON-B can read, or a {@link Delivery} of one of those. It runs in a container-managed transaction, with the
 * request scope active. Its database writes and {@link Outbox} messages take effect once per message id. Anything else
 * that it does may be repeated.
 *
 * <p>A queue's only method takes every message. With several, each takes the {@link MessageType} of its parameter, and a
 * message of any other type becomes a dead letter.
 *
 * <p>A method that takes a {@code List<Delivery<T>>} gets a group of messages in one call, returns {@code void}, and
 * implies {@link #groupCommit}. A body that does not bind is left out of the list. If the method throws, the group is
 * rolled back and halved until the failing message is alone, and only that one spends an attempt.
 *
 * <p>{@link PermanentFailure}, {@link RetryLater} and {@link Outage} say what a failure means, also as the cause of
 * another exception; the outermost counts. Failing those, {@link #outage} and {@link #permanent} do. Any other
 * exception, checked or not, and any other rollback, is retried on the queue's schedule.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Handles {
    /** The queue's name, or its label in the settings. A queue with no settings gets the defaults. */
    String value();

    /**
     * Lets many messages share one transaction, if all methods of the queue allow it. When one of them fails, the others
     * are rolled back and run again, so set this only where all of the method's effects are in the database or the outbox.
     */
    boolean groupCommit() default false;

    /**
     * Exceptions that mean a {@link PermanentFailure}. Subclasses and causes match, and so does what the flush of the
     * method's entities throws.
     */
    Class<? extends Throwable>[] permanent() default {};

    /**
     * Exceptions that mean an {@link Outage}, as Fault Tolerance's {@code CircuitBreakerOpenException} always does. An
     * exception that matches both lists goes by the more specific class. If it and its causes disagree, it is an outage.
     */
    Class<? extends Throwable>[] outage() default {};
}
