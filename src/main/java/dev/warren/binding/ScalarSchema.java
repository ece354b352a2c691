package dev.warren.binding;

import dev.warren.message.Texts;
import jakarta.json.stream.JsonParser.Event;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A type that is written as a string, a number or a boolean.
 *
 * @param parser returns what prints as the exact spelling; returns null, or throws, for text that does not fit
 */
record ScalarSchema(String expected, boolean primitive, Function<String, @Nullable Object> parser) implements Schema {
    static final ScalarSchema TEXT = new ScalarSchema("text", text -> Texts.wellFormed(text) ? text : null);

    static final ScalarSchema BOOLEAN = new ScalarSchema("true or false", text -> {
        String word = Texts.lowerCase(text.strip());
        return word.equals("true") || word.equals("false") ? word : null;
    });

    static final ScalarSchema CHARACTER =
            new ScalarSchema("one character", text -> text.length() == 1 && Texts.wellFormed(text) ? text : null);

    /** {@link UUID#fromString} alone would pad or cut groups of the wrong length. */
    static final ScalarSchema UUID_TEXT = new ScalarSchema("a UUID", text -> {
        String exact = UUID.fromString(text.strip()).toString();
        return exact.equalsIgnoreCase(text.strip()) ? exact : null;
    });

    ScalarSchema(String expected, Function<String, @Nullable Object> parser) {
        this(expected, false, parser);
    }

    static ScalarSchema ofEnum(Class<?> type) {
        List<String> constants = Arrays.stream(type.getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        Spellings spellings = new Spellings(constants);
        return new ScalarSchema("one of " + Texts.clip(String.join(", ", constants), 300), spellings::resolve);
    }

    ScalarSchema asPrimitive() {
        return new ScalarSchema(expected, true, parser);
    }

    @Override
    public @Nullable String scalar(Event event, String text) {
        try {
            Object exact = parser.apply(text);
            return exact == null ? null : exact.toString();
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            return null;
        }
    }
}
