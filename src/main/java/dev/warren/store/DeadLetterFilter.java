package dev.warren.store;

import dev.warren.config.Destinations;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Which dead letters are meant. Every part is optional, and both times are inclusive.
 *
 * @param group the id of a group, in hex
 * @param text what the message id, the last error or the body contains
 * @param job a bulk job that has changed them
 * @param type the message type; see {@link HeldTypes}
 * @param allowed the caller's queues; not a request parameter
 */
public record DeadLetterFilter(
        @Nullable String queue,
        @Nullable Reason reason,
        @Nullable String group,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable String text,
        @Nullable UUID job,
        @Nullable String type,
        Destinations allowed) {
    public static final DeadLetterFilter ALL =
            new DeadLetterFilter(null, null, null, null, null, null, null, null, Destinations.ALL);

    public DeadLetterFilter limitedTo(Destinations queues) {
        return new DeadLetterFilter(queue, reason, group, since, until, text, job, type, queues);
    }

    /** The parts that are set, as request parameters. */
    public Map<String, String> given() {
        Map<String, String> given = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> put =
                (name, value) -> given.compute(name, (same, none) -> Objects.toString(value, null));
        put.accept("queue", queue);
        put.accept("reason", reason == null ? null : reason.word());
        put.accept("group", group);
        put.accept("since", since);
        put.accept("until", until);
        put.accept("text", text);
        put.accept("job", job);
        put.accept("type", type);
        return given;
    }

    /** Whether {@code warren.dead_count} can answer for it. */
    boolean byCauseAlone() {
        return since == null && until == null && text == null && job == null && type == null;
    }

    Where causes() {
        return Where.queueIn("queue", allowed)
                .and("queue = ?", queue)
                .and("reason = ?", reason == null ? null : reason.word())
                .and("cause_group = ?", group == null ? null : Long.valueOf(HexFormat.fromHexDigitsToLong(group)));
    }

    /** The state is written out, as the indexes are partial. */
    Where rows(HeldState state) {
        Where where = Where.of("state = '" + state.word() + "'")
                .and(causes())
                .and("message_type = ?", type)
                .and("died_at >= ?", since)
                .and("died_at <= ?", until)
                .and("id in (select held_id from warren.job_letter where job_id = ?)", job);
        return text == null ? where : where.and(TextSearch.of(text));
    }
}
