package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.JsonText;
import java.lang.reflect.RecordComponent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rows as records. The component {@code diedAt} comes from the column {@code died_at}. */
final class Rows {
    private Rows() {}

    static <T extends Record> Sql.RowReader<T> as(Class<T> type) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        List<String> columns = Stream.of(components)
                .map(component -> component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT))
                .toList();
        return row -> {
            @Nullable Object[] values = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                values[i] = value(row, columns.get(i), types[i]);
            }
            try {
                return type.getDeclaredConstructor(types).newInstance(values);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("A row does not fit " + type, e);
            }
        };
    }

    /** The first column of the first row; 0 if there is none. */
    static long number(Sql sql, Where query) {
        return sql.first(query.text(), row -> row.getLong(1), query.with()).orElse(0L);
    }

    /** By the first column. */
    static <T> Map<String, T> byName(Sql sql, String query, Sql.RowReader<T> reader, Object... parameters) {
        return sql.query(query, row -> Map.entry(row.getString(1), reader.read(row)), parameters).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    static <E> E constant(Class<E> type, String word) {
        return Stream.of(type.getEnumConstants())
                .filter(constant -> constant.toString().equalsIgnoreCase(word.replace('-', '_')))
                .findFirst()
                .orElseThrow();
    }

    static String toJson(Map<String, String> members) {
        return JsonText.PROVIDER
                .createObjectBuilder(new LinkedHashMap<String, Object>(members))
                .build()
                .toString();
    }

    static Map<String, String> fromJson(String json) {
        return JsonText.strings(JsonText.parse(json));
    }

    /** Ids and routes are stored as bytea, and read as UTF-8. */
    private static @Nullable Object value(ResultSet row, String column, Class<?> type) throws SQLException {
        Object value = row.getObject(column);
        if (value instanceof byte[] bytes && type == String.class) {
            return new String(bytes, UTF_8);
        }
        if (value instanceof String text && type != String.class) {
            return type == Map.class ? fromJson(text) : constant(type, text);
        }
        return type == Instant.class ? Sql.instantOrNull(row, column) : value;
    }
}
