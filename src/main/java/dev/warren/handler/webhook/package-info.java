/** The {@code webhook} handler: POSTs each message to one address, signed as Standard Webhooks specifies. */
@NullMarked
package dev.warren.handler.webhook;

import org.jspecify.annotations.NullMarked;
