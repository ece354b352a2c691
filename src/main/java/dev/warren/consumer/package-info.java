/**
 * From a delivery to its ack. Start at {@link dev.warren.consumer.MessageProcessor}.
 *
 * <p>A <em>delivery</em> is what the broker sends and Warren acks: one message, or a <em>pack</em> of them. A
 * <em>batch</em> is the messages of one transaction, which the manual calls a group. An <em>attempt</em> is a call of the
 * handler whose failure counts towards the retry schedule. A <em>held row</em> is a message that waits in the database,
 * and a <em>copy</em> is what the relay sends of it.
 */
@NullMarked
package dev.warren.consumer;

import org.jspecify.annotations.NullMarked;
