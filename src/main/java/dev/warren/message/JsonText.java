package dev.warren.message;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonLocation;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import jakarta.json.stream.JsonParserFactory;
import jakarta.json.stream.JsonParsingException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads JSON text. The parser limits nesting to 1,000 levels. Bad text is an {@link UnreadableMessage}. */
public final class JsonText {
    /** The static methods of {@code Json} look for the provider on every call. */
    public static final JsonProvider PROVIDER = JsonProvider.provider();

    private static final JsonParserFactory PARSERS = PROVIDER.createParserFactory(Map.of());

    /** The size of Parsson's buffer, which a shorter text cannot outgrow. */
    private static final int BUFFER_CHARS = 4096;

    private JsonText() {}

    /**
     * For one long input. Parsson pools every buffer that a long string outgrows, so a shared pool grows with each such
     * message, until it fills the heap. Each provider has a pool of its own.
     */
    public static JsonParserFactory parsersWithOwnBuffers(Map<String, ?> config) {
        try {
            return PROVIDER.getClass().getConstructor().newInstance().createParserFactory(config);
        } catch (ReflectiveOperationException onTheModulePath) {
            return PROVIDER.createParserFactory(config);
        }
    }

    /** Parses exactly one value, in which the last of two fields with one name wins. Not for a message's body. */
    public static JsonValue parse(String text) {
        return read(text, (parser, first) -> parser.getValue());
    }

    /** For another server's answer. It is empty if the text is no JSON object. */
    public static JsonObject objectOrEmpty(String text) {
        try {
            return parse(text) instanceof JsonObject object ? object : JsonValue.EMPTY_JSON_OBJECT;
        } catch (UnreadableMessage e) {
            return JsonValue.EMPTY_JSON_OBJECT;
        }
    }

    /** The members of an object whose values are all strings, in their order. */
    public static Map<String, String> strings(JsonValue object) {
        Map<String, String> members = new LinkedHashMap<>();
        object.asJsonObject().forEach((name, value) -> members.put(name, ((JsonString) value).getString()));
        return members;
    }

    /** Like {@link #parse}, with a reader that is given the first event and consumes the rest of the value. */
    public static <T> T read(String text, BiFunction<JsonParser, Event, T> reader) {
        try (JsonParser parser = parser(text)) {
            T value = reader.apply(parser, parser.next());
            expectEnd(parser, text);
            return value;
        } catch (UnreadableMessage e) {
            throw e;
        } catch (RuntimeException e) {
            throw syntaxError(e, text);
        }
    }

    /** The string or number at a JSON Pointer, as text; null if there is nothing there, or something else. */
    static @Nullable String scalarAt(String text, String pointer) {
        try (JsonScanner json = new JsonScanner(text)) {
            json.advance();
            String value = find(json, pointer.split("/", -1), 1);
            json.expectEnd();
            return value;
        }
    }

    /** Reads the current value to its end, and follows the steps from {@code index} on. */
    private static @Nullable String find(JsonScanner json, String[] steps, int index) {
        Event event = json.currentEvent();
        if (event != Event.START_OBJECT && event != Event.START_ARRAY) {
            if (index != steps.length || (event != Event.VALUE_STRING && event != Event.VALUE_NUMBER)) {
                return null;
            }
            // Stored ids have a number as JSON-P prints it: 1e3 is 1E+3.
            return event == Event.VALUE_STRING
                    ? json.getString()
                    : json.getValue().toString();
        }
        if (index >= steps.length) {
            json.skipContainer();
            return null;
        }
        String step = steps[index].replace("~1", "/").replace("~0", "~");
        String found = null;
        boolean seen = false;
        for (int i = 0; json.advance() != Event.END_OBJECT && json.currentEvent() != Event.END_ARRAY; i++) {
            boolean wanted = step.equals(event == Event.START_ARRAY ? Integer.toString(i) : json.getString());
            if (event == Event.START_OBJECT) {
                json.advance();
            }
            if (wanted && seen) {
                throw JsonScanner.repeated(step);
            }
            String value = find(json, steps, wanted ? index + 1 : Integer.MAX_VALUE);
            found = wanted ? value : found;
            seen |= wanted;
        }
        return found;
    }

    public static JsonParser parser(String text) {
        if (text.isBlank()) {
            throw notJson("it is empty");
        }
        JsonParserFactory parsers = text.length() < BUFFER_CHARS ? PARSERS : parsersWithOwnBuffers(Map.of());
        return parsers.createParser(new StringReader(text));
    }

    static void expectEnd(JsonParser parser, String text) {
        try {
            if (!parser.hasNext()) {
                return;
            }
        } catch (JsonParsingException e) {
            throw notJson("there is more after the first value: " + place(e.getLocation(), text));
        }
        throw notJson("there is more after the first value");
    }

    static UnreadableMessage syntaxError(RuntimeException error, String text) {
        String said = String.valueOf(error.getMessage());
        if (!(error instanceof JsonParsingException syntax)) {
            // The parser reports its limits with plain runtime exceptions.
            return notJson(said);
        }
        boolean truncated = said.contains("token=EOF") || said.contains("char -1");
        return notJson(truncated ? "it ends too soon" : "unexpected " + place(syntax.getLocation(), text));
    }

    /** The word or character that the parser stopped at, and where that is. */
    private static String place(JsonLocation location, String text) {
        int at = (int) Math.max(0, Math.min(location.getStreamOffset(), text.length() - 1));
        int start = at;
        int end = at + 1;
        if (Character.isLetterOrDigit(text.charAt(at))) {
            while (start > Math.max(0, at - 20) && Character.isLetterOrDigit(text.charAt(start - 1))) {
                start--;
            }
            while (end < Math.min(text.length(), at + 20) && Character.isLetterOrDigit(text.charAt(end))) {
                end++;
            }
        }
        char first = text.charAt(start);
        String word = Character.isLetterOrDigit(first) || (first > ' ' && first <= '~')
                ? '"' + text.substring(start, end) + '"'
                : "character U+%04X".formatted(text.codePointAt(start));
        return word + " at line " + location.getLineNumber() + ", column "
                + (location.getColumnNumber() - (at - start));
    }

    private static UnreadableMessage notJson(String why) {
        return new UnreadableMessage("The body is not JSON: " + why + ".");
    }
}
