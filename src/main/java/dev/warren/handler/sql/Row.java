package dev.warren.handler.sql;

import static java.util.Objects.requireNonNullElse;

import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One message's values for the statement's parameters.
 *
 * @param position the message's place in its group
 */
record Row(int position, List<Value> values) {
    /** Past this, a number keeps its exponent: written out, 1e999999999 would fill the heap. */
    private static final int MOST_ZEROS = 1100;

    /**
     * A field as the text that PostgreSQL will cast.
     *
     * @param text null for SQL's null
     * @param asInteger 10 for 10.0, which an integer column would refuse and any other should get as it is
     */
    record Value(@Nullable String text, @Nullable String asInteger) {}

    /** Throws {@link UnreadableMessage} if a field is missing, or is text that PostgreSQL cannot hold. */
    static Row read(int position, JsonValue body, List<String> fields, Set<String> optional) {
        if (!(body instanceof JsonObject object)) {
            throw new UnreadableMessage("The body must be a JSON object, but it is a JSON "
                    + body.getValueType().name().toLowerCase(Locale.ROOT) + ".");
        }
        List<Value> values = new ArrayList<>(fields.size());
        for (String field : fields) {
            JsonValue value = object.get(field);
            if (value == null && !optional.contains(field)) {
                throw new UnreadableMessage("The field \"" + field + "\" is missing.");
            }
            values.add(value(field, requireNonNullElse(value, JsonValue.NULL)));
        }
        return new Row(position, values);
    }

    private static Value value(String field, JsonValue value) {
        return switch (value.getValueType()) {
            case NULL -> new Value(null, null);
            case NUMBER -> number(((JsonNumber) value).bigDecimalValue());
            case STRING -> text(field, ((JsonString) value).getString());
            case TRUE, FALSE, OBJECT, ARRAY -> text(field, value.toString());
        };
    }

    private static Value number(BigDecimal number) {
        if (number.scale() > MOST_ZEROS || number.scale() < -MOST_ZEROS) {
            return new Value(number.toString(), null);
        }
        boolean whole = number.scale() > 0 && number.stripTrailingZeros().scale() <= 0;
        return new Value(number.toPlainString(), whole ? number.toBigInteger().toString() : null);
    }

    private static Value text(String field, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new UnreadableMessage(
                    "The field \"" + field + "\" has a NUL character, which PostgreSQL cannot store in text.");
        }
        if (!Texts.wellFormed(text)) {
            throw new UnreadableMessage(
                    "The field \"" + field + "\" has half of a surrogate pair, which is not a character.");
        }
        return new Value(text, null);
    }
}
