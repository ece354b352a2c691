package dev.warren.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.config.QueueSettings;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deletes a dead letter, and all else in the database that holds its content. */
public final class HeldErasure {
    private HeldErasure() {}

    /**
     * For a locked dead letter. Wake the relay after the commit.
     *
     * @param queue its queue's settings, if an instance has that queue
     */
    public static void erase(Sql sql, DeadLetter letter, @Nullable QueueSettings queue) {
        HeldRow row =
                requireNonNull(HeldMessages.lock(sql, List.of(letter.id())).get(letter.id()));
        List<String> errors = sql.query(
                "select distinct error from warren.attempt where held_id = ?", found -> found.getString(1), row.id());
        if (row.state() == HeldState.PROCESSED) {
            StoredReplies.delete(sql, row.queue(), handledId(sql, row, queue));
        }
        // Its attempts and edits go with it.
        sql.execute("delete from warren.held where id = ?", row.id());
        for (String error : errors) {
            if (!isCauseOfOthers(sql, FailedAttempt.causeGroup(row.queue(), letter.reason(), error))) {
                // It was listed under its dead-letter queue while its own was not known.
                Stream.of(row.queue(), letter.deadLetterQueue())
                        .filter(Objects::nonNull)
                        .forEach(name -> AuditTable.eraseCause(sql, name, FailedAttempt.cause(error)));
            }
        }
        if (row.orderKey() != null) {
            KeyOrder.lock(sql, row.queue(), List.of(row.orderKey()));
            KeyOrder.release(sql, row.queue(), List.of(row.orderKey()));
        }
    }

    /** An edit may have changed the id. */
    private static String handledId(Sql sql, HeldRow row, @Nullable QueueSettings queue) {
        Optional<String> edited;
        try {
            edited = HeldDeadLetters.body(sql, row.id(), true, Integer.MAX_VALUE)
                    .map(body -> queue == null ? null : row.withBody(body).value(queue.id()));
        } catch (UnreadableMessage settingHasChanged) {
            edited = Optional.empty();
        }
        return requireNonNullElse(row.runAs(), edited.orElse(row.messageId()));
    }

    private static boolean isCauseOfOthers(Sql sql, long group) {
        return Rows.number(sql, Where.of("""
                select 1 from warren.held where state = 'dead' and cause_group = ? union all
                select 1 from warren.held where state = 'discarded' and cause_group = ? limit 1
                """, group, group)) > 0;
    }
}
