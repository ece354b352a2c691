package dev.warren.store;

import dev.warren.message.Ids;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The open rows of each key of an ordered queue. Whoever reads or changes them holds its key's lock, and
 * whoever closes a row calls {@link #release}, so that a key whose first row is parked never stalls.
 */
public final class KeyOrder {
    /** Copies that overtake each other only park again, so several can be on their way at once. */
    private static final int RELEASED_AT_ONCE = 200;

    private static final String OPEN_ROWS = Sql.byIndex("""
            select key, id from (select distinct unnest(?::bytea[])) as keys (key), lateral (
                select id, seq from warren.held
                where queue = ? and order_key = key and state in ('retrying', 'sent', 'parked', 'dead')
                order by seq limit ?) as line
            order by seq
            """);

    private KeyOrder() {}

    /** Until the transaction ends. */
    public static void lock(Sql sql, String queue, Collection<byte[]> keys) {
        if (keys.isEmpty()) {
            return;
        }
        int[] locks = keys.stream()
                .mapToInt(key -> (int) Ids.hash(key))
                .distinct()
                .sorted()
                .toArray();
        sql.execute("select pg_advisory_xact_lock(?, lock) from unnest(?::int[]) as lock", queue.hashCode(), locks);
    }

    /** The first open rows of each key that has any, oldest first. */
    public static Map<ByteBuffer, List<UUID>> openRows(Sql sql, String queue, Collection<byte[]> keys, int most) {
        return sql
                .query(
                        OPEN_ROWS,
                        row -> Map.entry(ByteBuffer.wrap(row.getBytes(1)), row.getObject(2, UUID.class)),
                        keys.toArray(byte[][]::new),
                        queue,
                        most)
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    /** Makes the parked rows at the very head of each key due, and returns their number. */
    public static int release(Sql sql, String queue, Collection<byte[]> keys) {
        if (keys.isEmpty()) {
            return 0;
        }
        return sql.execute("""
                update warren.held set state = 'retrying', due_at = now(), changed_at = now()
                where id = any (array(
                    select id from (select distinct unnest(?::bytea[])) as keys (key), lateral (
                        select id, bool_and(state = 'parked') over (order by seq) as at_head
                        from (select id, seq, state from warren.held
                              where queue = ? and order_key = key and state in ('retrying', 'sent', 'parked', 'dead')
                              order by seq limit ?) as line) as marked
                    where at_head))
                """, keys.toArray(byte[][]::new), queue, RELEASED_AT_ONCE);
    }
}
