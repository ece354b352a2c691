package dev.warren;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names a class of message, and its subtypes that have no name of their own. The name is the AMQP {@code type} whenever
 * the class is sent, and chooses among the {@link Handles} methods of a queue. A class without one goes by its simple
 * name.
 *
 * <p>A queue whose handler takes an annotated class is subscribed to it: it gets what {@link Outbox#publish} sends from
 * any application on the broker.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface MessageType {
    /** Such as {@code order.placed}: 1 to 255 bytes, without {@code *}, {@code #} or {@code "}. */
    String value();
}
