package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Destinations;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL with its parameters, built from only the conditions that apply, so that no others reach the planner. */
record Where(String text, List<Object> values) {
    static Where of(String condition, Object... values) {
        return new Where(condition, List.of(values));
    }

    /** The column names one of the queues. */
    static Where queueIn(String column, Destinations allowed) {
        return allowed.hasAllQueues()
                ? of("true")
                : of(column + " like any (?::text[])", (Object)
                        like(allowed.queues()).toArray(String[]::new));
    }

    /** The bytea column {@code exchange} names one of the exchanges. */
    static Where exchangeIn(Destinations allowed) {
        return of("exchange like any (?::bytea[])", (Object) like(allowed.exchanges())
                .map(pattern -> pattern.getBytes(UTF_8))
                .toArray(byte[][]::new));
    }

    /** A row of {@code warren.held} is for one of the destinations. */
    static Where heldFor(Destinations allowed) {
        return allowed.hasAll()
                ? of("true")
                : of("queue <> ''")
                        .and(queueIn("queue", allowed))
                        .or(of("queue = ''").and(exchangeIn(allowed)));
    }

    private static Stream<String> like(List<String> patterns) {
        return patterns.stream()
                .map(pattern -> pattern.replaceAll("[\\\\%_]", "\\\\$0").replace('*', '%'));
    }

    /** The statement that has this clause in place of its {@code %s}. */
    Where in(String statement) {
        return new Where(statement.formatted(text), values);
    }

    Where and(Where other) {
        return join(" and ", other);
    }

    /** Unchanged if the value is null. */
    Where and(String condition, @Nullable Object value) {
        return value == null ? this : and(of(condition, value));
    }

    Where or(Where other) {
        return join(" or ", other).in("(%s)");
    }

    Where join(String between, Where other) {
        return new Where(
                text + between + other.text,
                Stream.concat(values.stream(), other.values.stream()).toList());
    }

    /** This clause's parameters, and then those that follow it in the statement. */
    Object[] with(Object... following) {
        return Stream.concat(values.stream(), Stream.of(following)).toArray();
    }
}
