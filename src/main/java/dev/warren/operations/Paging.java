package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which page of a list is wanted.
 *
 * @param cursor a {@link Page#next}; null for the first page
 */
public record Paging(@Nullable String cursor, int limit) {
    public static final List<String> NAMES = List.of("cursor", "limit");
    public static final Paging FIRST = new Paging(null, 100);

    private static final int MOST = 1_000;

    /** Reads {@link #NAMES}, and leaves other names to the caller. */
    public static Paging parse(Map<String, String> given) {
        Long limit = new Parameters(given).whole("limit", MOST);
        String cursor = given.getOrDefault("cursor", "").strip();
        return new Paging(cursor.isEmpty() ? null : cursor, limit == null ? FIRST.limit : limit.intValue());
    }

    /** The values that the previous page's last item is sorted by; empty for the first page. */
    <T> Optional<T> after(int values, Function<List<String>, T> reader) {
        if (cursor == null) {
            return Optional.empty();
        }
        try {
            List<String> parts = List.of(new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", -1));
            if (parts.size() != values) {
                throw new IllegalArgumentException();
            }
            return Optional.of(reader.apply(parts));
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw new OperationException.Invalid("The cursor is not one that this list gave as \"next\".");
        }
    }

    /** One more than the limit, which shows whether there is a next page. */
    int rows() {
        return limit + 1;
    }

    <T> Page<T> page(List<T> rows, long total, Function<T, String> sortedBy) {
        if (rows.size() <= limit) {
            return new Page<>(rows, total, null);
        }
        byte[] last = sortedBy.apply(rows.get(limit - 1)).getBytes(UTF_8);
        return new Page<>(
                List.copyOf(rows.subList(0, limit)),
                total,
                Base64.getUrlEncoder().withoutPadding().encodeToString(last));
    }
}
