package dev.warren.message;

import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonString;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.StringReader;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads JSON, strictly. The parser limits nesting to 1,000 levels and a number to 1,100 characters. */
public final class JsonText {
    /** The static methods of {@code Json} look for the provider on every call. */
    public static final JsonProvider PROVIDER = JsonProvider.provider();

    private static final JsonParserFactory PARSERS = PROVIDER.createParserFactory(Map.of());

    private static final class Binding {
        static final Jsonb JSONB = JsonbBuilder.create();
    }

    private JsonText() {}

    /** The one JSON-B instance, which caches what it learns of each class. */
    public static Jsonb binding() {
        return Binding.JSONB;
    }

    /** Parses exactly one value, or throws {@link UnreadableMessage}. */
    public static JsonValue parse(String text) {
        return read(text, (parser, first) -> parser.getValue());
    }

    public static JsonParser parser(String text) {
        return PARSERS.createParser(new StringReader(text));
    }

    /** Like {@link #parse}, with a reader that is given the first event and consumes the rest of the value. */
    public static <T> T read(String text, BiFunction<JsonParser, JsonParser.Event, T> reader) {
        if (text.isBlank()) {
            throw new UnreadableMessage("The body is not JSON: it is empty.");
        }
        try (JsonParser parser = parser(text)) {
            T value = reader.apply(parser, parser.next());
            if (parser.hasNext()) {
                throw new JsonException("there is more after the first value");
            }
            return value;
        } catch (UnreadableMessage e) {
            throw e;
        } catch (RuntimeException e) {
            // The parser reports its limits with plain runtime exceptions.
            throw new UnreadableMessage("The body is not JSON: " + e.getMessage());
        }
    }

    /** The string or number at a JSON Pointer, as text; null if there is nothing there, or something else. */
    static @Nullable String scalarAt(JsonValue document, String pointer) {
        if (!(document instanceof JsonStructure structure)) {
            return null;
        }
        try {
            JsonValue value = PROVIDER.createPointer(pointer).getValue(structure);
            if (value instanceof JsonString string) {
                return string.getString();
            }
            return value instanceof JsonNumber ? value.toString() : null;
        } catch (JsonException absent) {
            return null;
        }
    }
}
