package dev.warren.store;

import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads whole dead letters, newest first, in portions that fit in memory. */
public final class HeldExport {
    private static final int MAX_ROWS = 500;
    private static final long MAX_BYTES = 2 << 20;

    public record Item(DeadLetterDetails details, byte[] body, byte @Nullable [] editedBody) {}

    /** A dead letter's place in the list, and how many bytes it has. */
    public record Position(UUID id, Instant diedAt, long bytes) {}

    record Bodies(UUID id, byte[] body, byte @Nullable [] editedBody) {}

    private HeldExport() {}

    /** The next portions after that place, or the first ones; empty at the end. Each has at least one dead letter. */
    public static List<List<Position>> portions(
            Sql sql, HeldState state, DeadLetterFilter filter, @Nullable Position after) {
        Where rows = after == null
                ? filter.rows(state)
                : filter.rows(state).and(Where.of("(died_at, id) < (?, ?)", after.diedAt(), after.id()));
        List<List<Position>> portions = new ArrayList<>();
        long bytes = MAX_BYTES;
        for (Position position : sql.query("""
                select id, died_at, size + (select coalesce(sum(octet_length(error) + coalesce(octet_length(stack_trace), 0)), 0)
                                            from warren.attempt where held_id = found.id) as bytes
                from (select id, died_at, octet_length(properties) + octet_length(body) + coalesce(octet_length(edited_body), 0) as size
                      from warren.held where %s order by died_at desc, id desc limit ?) as found
                order by died_at desc, id desc
                """.formatted(rows.text()), Rows.as(Position.class), rows.with(MAX_ROWS))) {
            bytes += position.bytes();
            if (bytes >= MAX_BYTES) {
                portions.add(new ArrayList<>());
                bytes = position.bytes();
            }
            portions.get(portions.size() - 1).add(position);
        }
        return portions;
    }

    /** Less those that have been erased meanwhile. */
    public static List<Item> read(Sql sql, List<Position> portion) {
        UUID[] ids = portion.stream().map(Position::id).toArray(UUID[]::new);
        Map<UUID, Bodies> bodies = sql
                .query(
                        "select id, body, edited_body from warren.held where id = any (?::uuid[])",
                        Rows.as(Bodies.class),
                        (Object) ids)
                .stream()
                .collect(Collectors.toMap(Bodies::id, found -> found));
        List<Item> items = new ArrayList<>();
        for (DeadLetterDetails details : HeldDeadLetters.details(sql, ids)) {
            Bodies found = bodies.get(details.letter().id());
            if (found != null) {
                items.add(new Item(details, found.body(), found.editedBody()));
            }
        }
        return items;
    }
}
