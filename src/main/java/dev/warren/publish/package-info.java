/** Sending: the publisher, the outbox, and the relay that sends held rows when they are due. */
@NullMarked
package dev.warren.publish;

import org.jspecify.annotations.NullMarked;
