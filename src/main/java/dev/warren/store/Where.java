package dev.warren.store;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL with its parameters, built from only the conditions that apply, so that no others reach the planner. */
record Where(String text, List<Object> values) {
    static Where of(String condition, Object... values) {
        return new Where(condition, List.of(values));
    }

    /** The statement that has this clause in place of its {@code %s}. */
    Where in(String statement) {
        return new Where(statement.formatted(text), values);
    }

    Where and(Where other) {
        return new Where(
                text + " and " + other.text,
                Stream.concat(values.stream(), other.values.stream()).toList());
    }

    /** Unchanged if the value is null. */
    Where and(String condition, @Nullable Object value) {
        return value == null ? this : and(of(condition, value));
    }

    /** This clause's parameters, and then those that follow it in the statement. */
    Object[] with(Object... following) {
        return Stream.concat(values.stream(), Stream.of(following)).toArray();
    }
}
