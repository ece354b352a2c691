package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Settings;
import dev.warren.publish.Relay;
import dev.warren.store.Reason;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Replays, discards and restores one dead letter. Each gives it as it then is. */
@Singleton
public class DeadLetterActions {
    private final Transactions transactions;
    private final Relay relay;
    private final int maxSize;

    @Inject
    DeadLetterActions(Transactions transactions, Relay relay, Settings settings) {
        this.transactions = transactions;
        this.relay = relay;
        this.maxSize = settings.maxMessageSize();
    }

    /** Starts the retry schedule afresh. With an empty {@code newBody} the message keeps its body, or its last edit. */
    public DeadLetter replay(String user, String id, byte[] newBody) {
        if (newBody.length > maxSize) {
            throw new OperationException.Invalid(
                    "The body is larger than the limit of " + maxSize + " bytes (warren.publish.max-size).");
        }
        return move(user, id, Move.REPLAY, (sql, letter) -> {
            if (newBody.length > 0) {
                sql.execute("update warren.held set edited_body = nullif(?, body) where id = ?", newBody, letter.id());
                Audit.record(sql, user, "edit", letter.queue(), letter.id(), newBody.length + " bytes");
            }
            if (letter.reason() == Reason.CONFLICT) {
                // Its own id is in the inbox, and it would only conflict again.
                sql.execute(
                        "update warren.held set run_as = ? where id = ?",
                        ("replay:" + letter.id()).getBytes(UTF_8),
                        letter.id());
            }
        });
    }

    public DeadLetter discard(String user, String id) {
        return move(user, id, Move.DISCARD, (sql, letter) -> {});
    }

    public DeadLetter restore(String user, String id) {
        return move(user, id, Move.RESTORE, (sql, letter) -> {});
    }

    private DeadLetter move(String user, String id, Move move, BiConsumer<Sql, DeadLetter> prepare) {
        UUID row = Parameters.id(id, DeadLetters.WHAT);
        DeadLetter moved = transactions.run(sql -> {
            Map.Entry<DeadLetter, Integer> before = lock(sql, row);
            DeadLetter letter = before.getKey();
            if (!letter.state().word().equals(move.from().word())) {
                throw new OperationException.NotOpen("The dead letter is "
                        + (letter.state() == MessageState.UNKNOWN
                                ? "back in its queue"
                                : letter.state() == MessageState.DEAD
                                        ? "open"
                                        : letter.state().word())
                        + ", so there is nothing to " + move.word() + ".");
            }
            prepare.accept(sql, letter);
            move.apply(sql, Map.of(row, before.getValue()), null);
            Audit.record(sql, user, move.word(), letter.queue(), row, "message " + letter.messageId());
            return lock(sql, row).getKey();
        });
        relay.nudge();
        return moved;
    }

    /** With its generation. */
    private static Map.Entry<DeadLetter, Integer> lock(Sql sql, UUID id) {
        return sql.first(
                        "select generation, " + DeadLetter.COLUMNS
                                + " from warren.held where id = ? and died_at is not null for update",
                        row -> Map.entry(DeadLetter.read(row), row.getInt("generation")),
                        id)
                .orElseThrow(() -> Parameters.missing(DeadLetters.WHAT, id));
    }
}
