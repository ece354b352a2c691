package dev.warren.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What {@link WarrenClient} returns. States and reasons are the API's own words, so that a newer server may add some. */
public final class Results {
    private Results() {}

    /** Pass {@code next} as the cursor to get the following page. It is null on the last. */
    public record Page<T>(
            List<T> items, long total, @Nullable String next) {}

    /** A count is null while its source cannot be reached. */
    public record QueueStatus(
            String name,
            String state,
            @Nullable String cause,
            @Nullable Long ready,
            @Nullable Long unacked,
            int consumers,
            long processed,
            @Nullable Long retrying,
            @Nullable Long dead) {}

    public record MadeDue(int due) {}

    public record Attempt(
            int number,
            Instant failedAt,
            String instance,
            String error,
            @Nullable String stackTrace) {}

    /** The state {@code unknown} means that it is still queued, or was never seen. */
    public record MessageStatus(
            String state,
            List<Attempt> attempts,
            @Nullable Instant dueAt,
            @Nullable UUID deadLetterId) {}

    public record Cancellation(int cancelled, boolean triedBefore) {}

    public record PendingMessage(
            UUID id,
            @Nullable String queue,
            String messageId,
            String state,
            @Nullable Instant dueAt,
            @Nullable String error) {}

    public record DeadLetter(
            UUID id,
            String queue,
            String messageId,
            String state,
            String reason,
            String group,
            String error,
            int attemptCount,
            Instant diedAt,
            @Nullable String type) {}

    public record DeadLetterGroup(
            String group,
            String queue,
            String reason,
            String error,
            long count,
            Instant firstAt,
            Instant lastAt,
            @Nullable Note note) {}

    public record Note(String text, String user, Instant at) {}

    public record DeadLetterDetails(
            UUID id,
            String queue,
            String messageId,
            String state,
            String reason,
            String exchange,
            String routingKey,
            Map<String, Object> properties,
            Map<String, @Nullable Object> headers,
            List<Attempt> attempts) {}

    /** A dry run has no id. */
    public record BulkJob(@Nullable UUID id, String state, long total, long sent, long processed, long failedAgain) {}

    public record AuditEntry(
            Instant at,
            String user,
            String action,
            @Nullable String queue,
            String detail) {}

    public record DoctorReport(List<Finding> findings, List<Unchecked> unchecked) {}

    public record Finding(String rule, String severity, String subject, String evidence, String fix) {}

    public record Unchecked(String rule, String why) {}
}
