/** Connections, channels, topology and confirms: all that speaks AMQP. */
@NullMarked
package dev.warren.broker;

import org.jspecify.annotations.NullMarked;
