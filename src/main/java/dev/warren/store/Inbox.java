package dev.warren.store;

import dev.warren.message.Ids;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ids that each queue has handled. An id is claimed in the handler's transaction, and stands or falls with it. */
@Singleton
public class Inbox {
    public record Claim(String id, long bodyHash) {}

    /**
     * What stood in the way of one claim.
     *
     * @param handledHash the hash of the body that was handled under this id; null if the claim was made
     * @param heldRow the held row with this id and body, if there is one
     */
    public record Precedent(
            @Nullable Long handledHash, @Nullable UUID heldRow) {
        public static final Precedent NONE = new Precedent(null, null);
    }

    private record Found(
            ByteBuffer key, long hash, @Nullable UUID heldRow) {}

    private final Persistence persistence;

    @Inject
    Inbox(Persistence persistence) {
        this.persistence = persistence;
    }

    /**
     * Claims distinct ids, waiting a short while for a rival that holds one, and bounds the rest of the transaction.
     *
     * @return one precedent for each claim, in order
     */
    public List<Precedent> claim(Sql sql, String queue, List<Claim> claims, Duration limit) {
        byte[][] keys = claims.stream().map(claim -> Ids.indexKey(claim.id())).toArray(byte[][]::new);
        List<Integer> sorted = IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparing(i -> keys[i], Arrays::compareUnsigned))
                .toList();
        List<Found> found = sql.query(
                "select * from warren.claim(?, ?, ?, ?, ?)",
                row -> new Found(ByteBuffer.wrap(row.getBytes(1)), row.getLong(2), row.getObject(3, UUID.class)),
                queue,
                sorted.stream().map(i -> keys[i]).toArray(byte[][]::new),
                sorted.stream().mapToLong(i -> claims.get(i).bodyHash()).toArray(),
                Sql.millis(limit),
                sql.sessionName());
        if (found.isEmpty()) {
            return Collections.nCopies(claims.size(), Precedent.NONE);
        }
        Map<ByteBuffer, List<Found>> byKey = found.stream().collect(Collectors.groupingBy(Found::key));
        List<Precedent> precedents = new ArrayList<>();
        for (int i = 0; i < keys.length; i++) {
            Long handledHash = null;
            UUID heldRow = null;
            for (Found one : byKey.getOrDefault(ByteBuffer.wrap(keys[i]), List.of())) {
                if (one.heldRow() == null) {
                    handledHash = one.hash();
                } else if (one.hash() == claims.get(i).bodyHash()) {
                    heldRow = one.heldRow();
                }
            }
            precedents.add(new Precedent(handledHash, heldRow));
        }
        return precedents;
    }

    /** Gives up claims that this transaction made, for messages that it stores or skips and does not handle. */
    public void unclaim(Sql sql, String queue, List<String> ids) {
        sql.batch(
                "delete from warren.inbox where queue = ? and message_key = ?",
                ids,
                id -> Sql.values(queue, Ids.indexKey(id)));
    }

    /** When the id was handled, if the inbox has it. Call it inside a transaction. */
    public Optional<Instant> processedAt(String queue, String id) {
        return Optional.ofNullable(
                        persistence.entities().find(InboxEntry.class, new InboxEntry.Key(queue, Ids.indexKey(id))))
                .map(InboxEntry::processedAt);
    }
}
