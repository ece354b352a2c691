package dev.warren.operations;

import dev.warren.store.HeldState;
import dev.warren.store.KeyOrder;
import dev.warren.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What can be done to a dead letter, singly or in bulk. */
public enum Move {
    REPLAY(HeldState.DEAD, "state = 'retrying', failures = 0, due_at = now()"),
    DISCARD(HeldState.DEAD, "state = 'discarded'"),
    RESTORE(HeldState.DISCARDED, "state = 'dead'");

    private record Moved(String queue, byte @Nullable [] orderKey) {}

    private final HeldState from;
    private final String change;

    Move(HeldState from, String change) {
        this.from = from;
        this.change = change;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    HeldState from() {
        return from;
    }

    /**
     * Moves those of the rows that are still at the given generation, and gives their number. The next generation makes
     * stale every copy in the broker, and every other job's note of the row. Nudge the relay after the commit.
     */
    int apply(Sql sql, Map<UUID, Integer> generations, @Nullable UUID job) {
        List<UUID> ids = List.copyOf(generations.keySet());
        List<Moved> moved = sql.query(
                """
                update warren.held set %s, generation = held.generation + 1, job_id = ?::uuid, changed_at = now()
                from unnest(?::uuid[], ?::int[]) as wanted (id, generation)
                where held.id = wanted.id and held.generation = wanted.generation
                returning queue, order_key
                """.formatted(change),
                row -> new Moved(row.getString(1), row.getBytes(2)),
                job,
                ids.toArray(UUID[]::new),
                ids.stream().map(generations::get).toArray(Integer[]::new));
        Map<String, List<byte[]>> lines = new TreeMap<>();
        for (Moved row : moved) {
            byte[] key = row.orderKey();
            if (key != null) {
                lines.computeIfAbsent(row.queue(), queue -> new ArrayList<>()).add(key);
            }
        }
        lines.forEach((queue, keys) -> {
            KeyOrder.lock(sql, queue, keys);
            KeyOrder.release(sql, queue, keys);
        });
        return moved.size();
    }
}
