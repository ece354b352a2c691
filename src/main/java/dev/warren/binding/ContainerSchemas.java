package dev.warren.binding;

import dev.warren.binding.ObjectSchema.Property;
import dev.warren.message.JsonScanner;
import dev.warren.message.Texts;
import jakarta.json.stream.JsonParser.Event;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The schemas of arrays, maps and untyped values. */
final class ContainerSchemas {
    /** For {@code Object}, {@code JsonValue}, and what an application's deserializer reads. */
    static final Schema ANY = new UntypedSchema("a value with valid text, and numbers of a usual size", text -> true);

    private static final Schema ANY_MAP = new MapSchema(ANY, ANY);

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
            Property entryKey = new Property("key", new UniqueKeys(key, new HashSet<>()), true, true);
            Schema entry =
                    new ObjectSchema(List.of(entryKey, new Property("value", value, true, true)), Set.of(), Set.of());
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

    /** Takes any value, provided that a string passes the test. What is nested in it is {@link #ANY}. */
    record UntypedSchema(String expected, Predicate<String> test) implements Schema {
        @Override
        public @Nullable String scalar(Event event, String text) {
            boolean valid = event == Event.VALUE_NUMBER ? NumberSchemas.isUsualSize(text) : Texts.wellFormed(text);
            return valid && (event != Event.VALUE_STRING || test.test(text)) ? text : null;
        }

        @Override
        public @Nullable Members object() {
            return ANY_MAP.object();
        }

        @Override
        public Members array() {
            return () -> ANY;
        }
    }

    private static final class Extra implements Schema {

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
