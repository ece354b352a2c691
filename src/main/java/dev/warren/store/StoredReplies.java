package dev.warren.store;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.QueueSettings;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import dev.warren.message.ReplyMessages;
import dev.warren.message.Requester;
import dev.warren.message.WireForm;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The columns that answer a repeated request: the reply beside its id in the inbox, and a held row's requesters. */
public final class StoredReplies {
    private static final int MAX_REQUESTERS = 100;

    public record Entry(String id, Fingerprint request, Envelope reply) {}

    /**
     * What has become of a request.
     *
     * @param row its held row, if it has failed or been parked
     * @param reply null if it is not finished
     */
    public record Status(@Nullable HeldRow row, @Nullable Envelope reply) {}

    private StoredReplies() {}

    /** For ids that this transaction has claimed. Unlike an update, an upsert always uses the index. */
    public static void store(Sql sql, String queue, List<Entry> entries) {
        sql.batch(
                """
                insert into warren.inbox (queue, message_key, body_hash, reply_properties, reply_body) values (?, ?, ?, ?, ?)
                on conflict (queue, message_key)
                do update set reply_properties = excluded.reply_properties, reply_body = excluded.reply_body
                """,
                entries,
                entry -> Sql.values(
                        queue,
                        Ids.indexKey(entry.id()),
                        entry.request().hash(),
                        WireForm.encode(entry.reply().properties()),
                        entry.reply().body()));
    }

    /** The id stays handled, as if its handler had returned nothing. */
    static void delete(Sql sql, String queue, String id) {
        sql.execute(
                "update warren.inbox set reply_properties = null, reply_body = null where queue = ? and message_key = ?",
                queue,
                Ids.indexKey(id));
    }

    /** Finds a held row by its content or, for a copy, by {@code rowId}, as an operator may have edited the body. */
    public static Status status(Sql sql, QueueSettings queue, String id, Fingerprint content, @Nullable UUID rowId) {
        sql.preferIndexes();
        Optional<Status> held = sql.first(
                """
                select %s, error from warren.held
                where queue = ? and state <> 'scheduled' and (id = ?::uuid or message_key = ? and body_hash in (?, ?))
                order by id = ?::uuid desc limit 1
                """.formatted(HeldRow.COLUMNS),
                found -> {
                    HeldRow row = HeldRow.read(found);
                    boolean dead = row.state() == HeldState.DEAD || row.state() == HeldState.DISCARDED;
                    String error = requireNonNullElse(found.getString("error"), "");
                    return new Status(row, dead ? ReplyMessages.failure(row.id(), error) : null);
                },
                queue.name(),
                rowId,
                Ids.indexKey(id),
                content.hash(),
                content.bodyHash(),
                rowId);
        HeldRow row = held.map(Status::row).orElse(null);
        if (row == null) {
            return new Status(null, reply(sql, queue.name(), id, queue.dropConflicts() ? null : content));
        }
        return row.state() == HeldState.PROCESSED
                ? new Status(row, reply(sql, queue.name(), requireNonNullElse(row.runAs(), row.messageId()), null))
                : held.orElseThrow();
    }

    /** Has the row's outcome sent to this requester too. Only the latest are kept. */
    public static void addRequester(Sql sql, UUID row, Requester requester) {
        sql.execute(
                "update warren.held set requesters = (array_prepend(?::bytea, requesters))[1:?] where id = ?",
                WireForm.encode(requester.toProperties()),
                MAX_REQUESTERS,
                row);
    }

    /** Null unless the id has been handled, and with that content if one is given. */
    private static @Nullable Envelope reply(Sql sql, String queue, String id, @Nullable Fingerprint content) {
        return sql.first(
                        """
                        select body_hash, reply_properties, reply_body from warren.inbox
                        where queue = ? and message_key = ? and body_hash is not null
                        """,
                        found -> {
                            if (content != null && !content.matches(found.getLong(1))) {
                                return Optional.<Envelope>empty();
                            }
                            byte[] properties = found.getBytes(2);
                            return Optional.of(
                                    properties == null
                                            ? ReplyMessages.NONE
                                            : new Envelope("", "", WireForm.decode(properties), found.getBytes(3)));
                        },
                        queue,
                        Ids.indexKey(id))
                .flatMap(reply -> reply)
                .orElse(null);
    }
}
