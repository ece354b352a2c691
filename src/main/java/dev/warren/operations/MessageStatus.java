package dev.warren.operations;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a message id in one queue.
 *
 * @param queue empty for a message that is scheduled for an exchange
 * @param attempts those that failed
 * @param dueAt when it is sent next, if it waits for a time
 * @param processedAt when a message with this id was handled; with the state {@code DEAD}, this one is a conflict
 * @param deadLetterId set if it is or was a dead letter
 */
public record MessageStatus(
        String queue,
        String id,
        MessageState state,
        List<Attempt> attempts,
        @Nullable Instant dueAt,
        @Nullable Instant processedAt,
        @Nullable UUID deadLetterId) {}
