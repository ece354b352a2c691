package dev.warren.handler;

import dev.warren.message.Envelope;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at one message.
 *
 * @param id the same on every attempt and replay
 * @param attempt 1 at first, and one more after each recorded failure
 * @param progress what the last failed outcome asked to keep
 * @param deadline when the queue's {@code timeout} ends; sockets should not wait past it
 */
public record InboundMessage(
        String queue,
        String id,
        @Nullable String key,
        Envelope envelope,
        int attempt,
        @Nullable String progress,
        Instant deadline) {}
