/** The {@code email} handler: turns a JSON message into a mail, and keeps track of which recipients have received it. */
@NullMarked
package dev.warren.handler.email;

import org.jspecify.annotations.NullMarked;
