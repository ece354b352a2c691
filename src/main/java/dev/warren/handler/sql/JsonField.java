package dev.warren.handler.sql;

import dev.warren.message.JsonText;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A JSON value, kept as text: a tree of a large array would take many times its size.
 *
 * @param kind the parser's first event for it
 * @param text the content of a string, and the JSON of anything else
 */
record JsonField(Event kind, String text) {
    static final JsonField NULL = new JsonField(Event.VALUE_NULL, "null");

    static JsonField string(String text) {
        return new JsonField(Event.VALUE_STRING, text);
    }

    boolean isString() {
        return kind == Event.VALUE_STRING;
    }

    boolean isNumber() {
        return kind == Event.VALUE_NUMBER;
    }

    /**
     * Reads the value that begins with the parser's current event.
     *
     * @throws InvalidValueException if an object in it has a key twice, of which jsonb would keep only the last
     */
    static JsonField read(JsonParser parser, Event first) {
        if (!opens(first)) {
            return new JsonField(first, first == Event.VALUE_STRING ? parser.getString() : json(parser, first));
        }
        StringBuilder text = new StringBuilder(json(parser, first));
        OpenKeys keys = new OpenKeys();
        keys.open();
        for (Event previous = first; !keys.starts.isEmpty(); ) {
            Event event = parser.next();
            if (!closes(event) && !opens(previous)) {
                text.append(previous == Event.KEY_NAME ? ':' : ',');
            }
            text.append(json(parser, event));
            if (opens(event)) {
                keys.open();
            } else if (closes(event)) {
                keys.close();
            } else if (event == Event.KEY_NAME) {
                keys.add(parser.getString());
            }
            previous = event;
        }
        return new JsonField(first, text.toString());
    }

    /** The parser's own methods for skipping do not check the syntax. */
    static void skip(JsonParser parser, Event first) {
        for (int depth = opens(first) ? 1 : 0; depth > 0; ) {
            Event event = parser.next();
            depth += opens(event) ? 1 : closes(event) ? -1 : 0;
        }
    }

    private static boolean opens(Event event) {
        return event == Event.START_OBJECT || event == Event.START_ARRAY;
    }

    private static boolean closes(Event event) {
        return event == Event.END_OBJECT || event == Event.END_ARRAY;
    }

    private static String json(JsonParser parser, Event event) {
        return switch (event) {
            case START_OBJECT -> "{";
            case END_OBJECT -> "}";
            case START_ARRAY -> "[";
            case END_ARRAY -> "]";
            case KEY_NAME, VALUE_STRING ->
                JsonText.PROVIDER.createValue(parser.getString()).toString();
            case VALUE_NUMBER -> parser.getString();
            case VALUE_TRUE -> "true";
            case VALUE_FALSE -> "false";
            case VALUE_NULL -> "null";
        };
    }

    /** The keys of the objects that are open, as 64-bit FNV-1a hashes: a set of strings would take ten times as much. */
    private static final class OpenKeys {
        private final Deque<Integer> starts = new ArrayDeque<>();
        private long[] hashes = new long[16];
        private int size;

        void open() {
            starts.push(size);
        }

        void add(String key) {
            if (size == hashes.length) {
                hashes = Arrays.copyOf(hashes, 2 * size);
            }
            long hash = 0xcbf29ce484222325L;
            for (int i = 0; i < key.length(); i++) {
                hash = (hash ^ key.charAt(i)) * 0x100000001b3L;
            }
            hashes[size++] = hash;
        }

        void close() {
            int start = starts.pop();
            Arrays.sort(hashes, start, size);
            for (int i = start + 1; i < size; i++) {
                if (hashes[i] == hashes[i - 1]) {
                    throw new InvalidValueException("has an object with the same key twice");
                }
            }
            size = start;
        }
    }
}
