package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Times;
import java.util.Base64;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a list a page at a time. The cursor holds the sort keys of the previous page's last row, so rows that come and
 * go in between shift nothing.
 *
 * @param matched selects the sort keys of the whole list, from an index if it can
 * @param costly whether {@code matched} is to run only once, for both the page and the total
 * @param total selects the length of the list
 */
record PagedQuery(Where matched, boolean costly, Where total, String direction, List<SortKey> keys) {
    record SortKey(String column, Function<String, Object> parser) {
        static SortKey number(String column) {
            return new SortKey(column, Long::valueOf);
        }

        static SortKey uuid(String column) {
            return new SortKey(column, UUID::fromString);
        }

        static SortKey time(String column) {
            return new SortKey(column, text -> Times.parse(text).orElseThrow());
        }
    }

    private record Row<T>(long total, @Nullable T item, String sortKeys) {}

    static PagedQuery of(Where matched, String direction, SortKey... keys) {
        return new PagedQuery(matched, false, Where.of("select count(*) from matched"), direction, List.of(keys));
    }

    PagedQuery costly(boolean costly) {
        return new PagedQuery(matched, costly, total, direction, keys);
    }

    PagedQuery withTotal(Where total) {
        return new PagedQuery(matched, costly, total, direction, keys);
    }

    /** {@code details} selects the item for one row of {@code matched}, which it names {@code page}. */
    <T> Page<T> read(Sql sql, Page.Request page, String details, Sql.RowReader<T> reader) {
        Where after = after(page.cursor());
        String materialized = costly ? "materialized" : "not materialized";
        // The left join returns the total even if the page is empty. One row past the limit shows that there is more.
        List<Row<T>> rows = sql.query(
                """
                with matched as %1$s (%2$s)
                select details.*, counted.total as list_total, array_to_string(array[%3$s], ' ') as sort_keys
                from (%4$s) as counted (total) left join (
                    (select * from matched as page where %5$s order by %6$s limit ?) as page
                    cross join lateral (%7$s offset 0) as details) on true
                order by %6$s
                """.formatted(
                                materialized,
                                matched.text(),
                                each("to_json(page.%s) #>> '{}'"),
                                total.text(),
                                after.text(),
                                each("page.%s " + direction),
                                details),
                row -> {
                    String sortKeys = row.getString("sort_keys");
                    return new Row<T>(
                            row.getLong("list_total"), sortKeys.isEmpty() ? null : reader.read(row), sortKeys);
                },
                matched.and(total).and(after).with(page.limit() + 1));
        return new Page<>(
                rows.stream()
                        .limit(page.limit())
                        .flatMap(row -> Stream.ofNullable(row.item()))
                        .toList(),
                rows.get(0).total(),
                rows.size() > page.limit() ? cursor(rows.get(page.limit() - 1).sortKeys()) : null);
    }

    private static String cursor(String sortKeys) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(sortKeys.getBytes(UTF_8));
    }

    private Where after(String cursor) {
        if (cursor.isEmpty()) {
            return Where.of("true");
        }
        try {
            String[] values = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", keys.size());
            return Where.of(
                    "(" + each("%s") + ") " + (direction.equals("desc") ? "<" : ">") + " (" + each("?") + ")",
                    IntStream.range(0, keys.size())
                            .mapToObj(i -> keys.get(i).parser().apply(values[i]))
                            .toArray());
        } catch (IllegalArgumentException | NoSuchElementException | IndexOutOfBoundsException e) {
            throw new Page.InvalidCursorException();
        }
    }

    private String each(String format) {
        return keys.stream().map(key -> format.formatted(key.column())).collect(Collectors.joining(", "));
    }
}
