package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.ThisInstance;
import dev.warren.config.ValueSource;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import dev.warren.message.WireForm;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The rows of {@code warren.held} that were taken from another application's dead-letter queue. That application may
 * use one id for many messages, so their {@code body_hash} only serves to recognise a redelivery.
 */
public final class HeldExternal {
    /**
     * A dead letter to store.
     *
     * @param id of its row; the same at each try to store one delivery
     * @param hash of all that the message is
     */
    public record NewLetter(
            UUID id,
            String queue,
            String deadLetterQueue,
            String messageId,
            Envelope message,
            long hash,
            Reason reason,
            FailedAttempt attempt) {}

    private HeldExternal() {}

    /** Stores it, unless it {@code mayBeStored} already and an open dead letter is the same in every way. */
    public static void store(Sql sql, NewLetter letter, boolean mayBeStored) {
        if (!insert(sql, letter, letter.hash()) && !(mayBeStored && isOpen(sql, letter))) {
            insert(sql, letter, ThreadLocalRandom.current().nextLong());
        }
    }

    /** Whether a replay of the row has this body. */
    public static boolean hasBody(Sql sql, UUID id, byte[] body) {
        sql.preferIndexes();
        return Rows.number(
                        sql,
                        Where.of(
                                "select 1 from warren.held where id = ? and coalesce(edited_body, body) = ?", id, body))
                > 0;
    }

    /** Makes a locked row that has been replayed a dead letter again. */
    public static void failAgain(Sql sql, HeldRow row, Reason reason, FailedAttempt attempt) {
        sql.preferIndexes();
        Fingerprint content = Fingerprint.of(row.first(), ValueSource.TYPE);
        HeldMessages.hold(
                sql,
                row.queue(),
                List.of(new HeldMessages.Entry(
                        row, row.messageId(), row.orderKey(), row.first(), content, Hold.dead(reason, attempt))));
    }

    /** Moves an open dead letter, or all with its cause, to the queue in which they failed. Returns their number. */
    public static int setOrigin(Sql sql, DeadLetter letter, boolean wholeCause, String queue) {
        Reason reason = letter.reason() == Reason.UNKNOWN_ORIGIN ? Reason.REJECTED : letter.reason();
        return sql.execute(
                """
                update warren.held
                set queue = ?, reason = ?, cause_group = ?, body_hash = hashtextextended(id::text, 0),
                    generation = generation + 1, changed_at = now()
                where state = 'dead' and dead_letter_queue is not null and %s = ?
                """.formatted(wholeCause ? "cause_group" : "id"),
                queue,
                reason.word(),
                FailedAttempt.causeGroup(queue, reason, letter.error()),
                wholeCause ? (Object) HexFormat.fromHexDigitsToLong(letter.group()) : letter.id());
    }

    private static boolean insert(Sql sql, NewLetter letter, long hash) {
        Envelope message = letter.message();
        return sql.execute(
                        """
                        with stored as (
                            insert into warren.held (
                                state, generation, failures, attempt_count, died_at, id, queue, dead_letter_queue, message_id,
                                message_key, body_hash, exchange, routing_key, properties, body, reason, cause_group, error)
                            values ('dead', 1, 1, 1, clock_timestamp(), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                            on conflict do nothing returning id, error)
                        insert into warren.attempt (held_id, number, millis, instance, error, stack_trace)
                        select id, 1, 0, ?, error, ?::text from stored
                        """,
                        letter.id(),
                        letter.queue(),
                        letter.deadLetterQueue(),
                        letter.messageId().getBytes(UTF_8),
                        Ids.indexKey(letter.messageId()),
                        hash,
                        message.exchange().getBytes(UTF_8),
                        message.routingKey().getBytes(UTF_8),
                        WireForm.encodeReceived(message.properties()),
                        message.body(),
                        letter.reason().word(),
                        FailedAttempt.causeGroup(
                                letter.queue(),
                                letter.reason(),
                                letter.attempt().error()),
                        letter.attempt().error(),
                        ThisInstance.NAME,
                        letter.attempt().stackTrace())
                > 0;
    }

    private static boolean isOpen(Sql sql, NewLetter letter) {
        sql.preferIndexes();
        return sql.first(
                        "select state = 'dead' from warren.held where (queue, message_key, body_hash) = (?, ?, ?) and state <> 'scheduled'",
                        row -> row.getBoolean(1),
                        letter.queue(),
                        Ids.indexKey(letter.messageId()),
                        letter.hash())
                .orElse(false);
    }
}
