package dev.warren.binding;

import dev.warren.message.JsonScanner;
import dev.warren.message.Texts;
import jakarta.json.stream.JsonParser.Event;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The schemas of arrays, maps and untyped values. */
final class ContainerSchemas {
    /** For {@code Object}, {@code JsonValue}, and what an application's deserializer reads. */
    static final Schema ANY = new Any();

    /** For a field that the type does not have. */
    static final Schema EXTRA = new Extra();

    private ContainerSchemas() {}

    record ArraySchema(Schema element) implements Schema {
        @Override
        public String expected() {
            return "an array";
        }

        @Override
        public Members array() {
            return () -> element;
        }
    }

    record MapSchema(Schema key, Schema value) implements Schema {
        @Override
        public String expected() {
            return "an object";
        }

        @Override
        public Members object() {
            Schema keys = new UniqueKeys(key, new HashSet<>());
            return new Members() {
                @Override
                public String name(String given) {
                    String exact = keys.scalar(Event.VALUE_STRING, given);
                    if (exact == null) {
                        throw new Mismatch("must have " + key.expected() + " as its name.");
                    }
                    return exact;
                }

                @Override
                public Schema next() {
                    return value;
                }
            };
        }

        /** JSON-B writes keys that are not text as {@code [{"key": k, "value": v}]}, and PHP an empty map as {@code []}. */
        @Override
        public Members array() {
            Schema entry = ObjectSchema.mapEntry(new UniqueKeys(key, new HashSet<>()), value);
            return () -> entry;
        }
    }

    /** Compares keys in their exact spelling, as "1" and "01" are one {@code Integer}. */
    private record UniqueKeys(Schema key, Set<String> seen) implements Schema {
        @Override
        public String expected() {
            return key.expected();
        }

        @Override
        public Schema select(JsonScanner json) {
            Event event = json.currentEvent();
            return event == Event.START_OBJECT || event == Event.START_ARRAY ? key.select(json) : this;
        }

        @Override
        public @Nullable String scalar(Event event, String text) {
            String exact = key.scalar(event, text);
            if (exact != null && !seen.add(exact)) {
                throw new Mismatch("is given twice.");
            }
            return exact;
        }
    }

    /** Takes what {@link #ANY} takes, but only the strings that pass a test. */
    record CheckedText(String expected, Predicate<String> test) implements Schema {
        @Override
        public @Nullable String scalar(Event event, String text) {
            return event != Event.VALUE_STRING || test.test(text) ? ANY.scalar(event, text) : null;
        }

        @Override
        public @Nullable Members object() {
            return ANY.object();
        }

        @Override
        public @Nullable Members array() {
            return ANY.array();
        }
    }

    private static final class Any implements Schema {
        private final Schema map = new MapSchema(this, this);

        @Override
        public String expected() {
            return "a value with valid text, and numbers of a usual size";
        }

        @Override
        public @Nullable String scalar(Event event, String text) {
            boolean valid = event == Event.VALUE_NUMBER ? NumberSchemas.isUsualSize(text) : Texts.wellFormed(text);
            return valid ? text : null;
        }

        @Override
        public @Nullable Members object() {
            return map.object();
        }

        @Override
        public Members array() {
            return () -> this;
        }
    }

    private static final class Extra implements Schema {
        @Override
        public String expected() {
            return "any value";
        }

        @Override
        public String scalar(Event event, String text) {
            return text;
        }

        @Override
        public Members object() {
            return () -> this;
        }

        @Override
        public Members array() {
            return () -> this;
        }
    }
}
