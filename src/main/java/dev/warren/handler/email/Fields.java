package dev.warren.handler.email;

import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The fields of a JSON object in a mail. A wrong one is an {@link UnreadableMessage} that names it. */
final class Fields {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t]]");

    private final String prefix;
    private final JsonObject object;

    /** The path is empty for the body itself. */
    Fields(String path, JsonValue value) {
        if (!(value instanceof JsonObject json)) {
            throw path.isEmpty()
                    ? new UnreadableMessage("The body must be a JSON object.")
                    : wrong(path, "must be a JSON object");
        }
        this.prefix = path.isEmpty() ? "" : path + ".";
        this.object = json;
    }

    Fields only(String... known) {
        for (String name : names()) {
            if (!List.of(known).contains(name)) {
                throw wrong(path(name), "is unknown. The fields are " + String.join(", ", known));
            }
        }
        return this;
    }

    Set<String> names() {
        return object.keySet();
    }

    String path(String name) {
        return prefix + name;
    }

    /** Null counts as left out. */
    Optional<JsonValue> value(String name) {
        return Optional.ofNullable(object.get(name)).filter(value -> value.getValueType() != JsonValue.ValueType.NULL);
    }

    /** A single value counts as a list of one. */
    List<JsonValue> list(String name) {
        return value(name)
                .map(value -> value instanceof JsonArray array ? array : List.of(value))
                .orElse(List.of());
    }

    Optional<String> text(String name) {
        return value(name).map(value -> text(path(name), value));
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
