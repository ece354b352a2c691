package dev.warren.operations;

import dev.warren.store.Reason;
import java.time.Instant;

/**
 * The open dead letters of one queue that have one cause.
 *
 * @param cause their error, with # for what differs between them
 * @param error the latest one's, whole
 */
public record DeadLetterGroup(
        String group,
        String queue,
        Reason reason,
        String cause,
        String error,
        long count,
        Instant firstAt,
        Instant lastAt) {}
