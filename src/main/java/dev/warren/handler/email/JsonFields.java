package dev.warren.handler.email;

import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fields of a JSON object in a mail. A wrong one is an {@link UnreadableMessage} that names it. */
final class JsonFields {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t]]");

    private static final int MAX_ITEMS = 1000;

    private final String prefix;
    private final Map<String, JsonValue> values;

    /** The path is empty for the body itself. */
    JsonFields(String path, JsonValue value) {
        if (!(value instanceof JsonObject json)) {
            throw path.isEmpty()
                    ? new UnreadableMessage("The body must be a JSON object.")
                    : wrong(path, "must be a JSON object");
        }
        this.prefix = path.isEmpty() ? "" : path + ".";
        this.values = new LinkedHashMap<>(json);
    }

    /** Refuses other fields, and takes {@code ReplyTo} or {@code reply_to} for {@code replyTo}. */
    JsonFields only(String... known) {
        Map<String, JsonValue> written = new LinkedHashMap<>(values);
        values.clear();
        written.forEach((name, value) -> {
            String plain = name.replaceAll("[-_]", "");
            String field =
                    Stream.of(known).filter(plain::equalsIgnoreCase).findFirst().orElse(null);
            if (value.getValueType() == JsonValue.ValueType.NULL) {
                return;
            }
            if (field == null) {
                throw wrong(path(name), "is unknown. The fields are " + String.join(", ", known));
            }
            if (values.put(field, value) != null) {
                throw wrong(path(field), "is given twice");
            }
        });
        return this;
    }

    Set<String> names() {
        return values.keySet();
    }

    String path(String name) {
        return prefix + name;
    }

    /** An empty value of any type counts as left out. PHP writes an empty map as a list, and Lua the reverse. */
    Optional<JsonValue> value(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !isEmpty(value));
    }

    /** A single value counts as a list of one. */
    List<JsonValue> list(String name) {
        JsonValue value = values.getOrDefault(name, JsonValue.NULL);
        List<JsonValue> items = value instanceof JsonArray array ? array : List.of(value);
        return limited(path(name), items).stream()
                .filter(item -> !isEmpty(item))
                .toList();
    }

    private static boolean isEmpty(JsonValue value) {
        return value.getValueType() == JsonValue.ValueType.NULL
                || (value instanceof JsonString string && string.getString().isEmpty())
                || (value instanceof JsonArray array && array.isEmpty())
                || (value instanceof JsonObject object && object.isEmpty());
    }

    static <T extends Collection<?>> T limited(String path, T items) {
        if (items.size() > MAX_ITEMS) {
            throw wrong(path, "has more than " + MAX_ITEMS + " items");
        }
        return items;
    }

    /** Unlike {@link #value}, it tells an empty string from a field that was left out. */
    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name))
                .filter(value -> value instanceof JsonString || !isEmpty(value))
                .map(value -> text(path(name), value));
    }

    static String text(String path, JsonValue value) {
        if (!(value instanceof JsonString string)) {
            throw wrong(path, "must be a string");
        }
        if (!Texts.wellFormed(string.getString())) {
            throw wrong(path, "has half of a surrogate pair, which is not a character");
        }
        return string.getString();
    }

    /** Text for a header, in which a line break would begin another header. Empty if left out. */
    String line(String name) {
        return oneLine(path(name), text(name).orElse(""));
    }

    static String oneLine(String path, String text) {
        String line = text.strip();
        if (CONTROL.matcher(line).find()) {
            throw wrong(path, "has a line break or another control character");
        }
        return line;
    }

    static boolean printableAscii(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    static UnreadableMessage wrong(String path, String fault) {
        return new UnreadableMessage("The field \"" + Texts.clip(path, 80) + "\" " + fault + ".");
    }
}
