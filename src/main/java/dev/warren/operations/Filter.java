package dev.warren.operations;

import dev.warren.config.Times;
import dev.warren.store.HeldState;
import dev.warren.store.Reason;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which dead letters are meant. Every part is optional, and both times are inclusive.
 *
 * @param group the id of a {@link DeadLetterGroup}
 * @param text what the message id, the last error or the body contains
 */
public record Filter(
        @Nullable String queue,
        @Nullable Reason reason,
        @Nullable String group,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable String text) {
    public static final List<String> NAMES = List.of("queue", "reason", "group", "since", "until", "text");
    public static final Filter ALL = new Filter(null, null, null, null, null, null);

    /** Refuses a name that is not among {@link #NAMES} or {@code others}, and a blank value. */
    public static Filter parse(Map<String, String> given, String... others) {
        Parameters parameters = new Parameters(given)
                .only(Stream.concat(NAMES.stream(), Stream.of(others)).toList());
        return new Filter(
                parameters.queue(),
                parameters.choice("reason", List.of(Reason.values()), Reason::word),
                parameters.parsed(
                        "group",
                        "a group's id, which is 16 hex digits",
                        id -> Optional.of(id).filter(digits -> digits.matches("\\p{XDigit}{16}"))),
                parameters.parsed("since", Times.FORMAT, Times::parse),
                parameters.parsed("until", Times.FORMAT, Times::parse),
                parameters.text("text"));
    }

    /** The parts that are set, as {@link #parse} reads them. */
    public Map<String, String> given() {
        List<@Nullable Object> values =
                Arrays.asList(queue, reason == null ? null : reason.word(), group, since, until, text);
        Map<String, String> given = new LinkedHashMap<>();
        for (int i = 0; i < NAMES.size(); i++) {
            Object value = values.get(i);
            if (value != null) {
                given.put(NAMES.get(i), value.toString());
            }
        }
        return given;
    }

    /** Whether {@code warren.dead_count} can answer for it. */
    boolean byCauseAlone() {
        return since == null && until == null && text == null;
    }

    Where causes() {
        return Where.of("true")
                .and("queue = ?", queue)
                .and("reason = ?", reason == null ? null : reason.word())
                .and("cause_group = ?", group == null ? null : Long.valueOf(HexFormat.fromHexDigitsToLong(group)));
    }

    /** The state is written out, as the indexes are partial. */
    Where rows(HeldState state) {
        Where where = Where.of("state = '" + state.word() + "'")
                .and(causes())
                .and("died_at >= ?", since)
                .and("died_at <= ?", until);
        return text == null ? where : where.and(TextSearch.of(text));
    }
}
