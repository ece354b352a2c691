/** Workers: from a delivery, through its transaction, to the ack or nack that the outcome calls for. */
@NullMarked
package dev.warren.consumer;

import org.jspecify.annotations.NullMarked;
