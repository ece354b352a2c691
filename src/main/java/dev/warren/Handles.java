package dev.warren;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the method of a CDI bean that handles a queue's messages.
 *
 * <p>The method is public, returns its reply or nothing, and takes one parameter: {@code String}, {@code byte[]}, a type that
 * JSON-B can read, or a {@link Delivery} of one of those. It runs in a container-managed transaction, with the request
 * scope active. Its database writes and {@link Outbox} messages take effect once per message id. Anything else that it
 * does may be repeated.
 *
 * <p>{@link PermanentFailure} makes the message a dead letter. Any other exception, checked or not, and any other
 * rollback, is retried on the queue's schedule.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Handles {
    /** The queue's name, or its label in the settings. A queue with no settings gets the defaults. */
    String value();

    /**
     * Lets many messages share one transaction. When one of them fails, the others are rolled back and run again, so
     * set this only where all of the method's effects are in the database or the outbox.
     */
    boolean groupCommit() default false;
}
