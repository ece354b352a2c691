package dev.warren.binding;

import dev.warren.message.JsonScanner;
import jakarta.json.stream.JsonParser.Event;
import org.jspecify.annotations.Nullable;

/** The JSON that a Java type can hold exactly. A method returns null, or throws {@link Mismatch}, for any other. */
interface Schema {
    /** Checks the members of one object or array, in order. */
    interface Members {
        /** The schema of the next value. */
        Schema next();

        /** Checks the name before an object's next value, and returns it as JSON-B must see it. */
        default String name(String given) {
            return given;
        }

        default void end(boolean wholeBody) {}
    }

    /** Completes "must be". */
    default String expected() {
        return "an object";
    }

    /** The schema for the value at which the scanner stands, if that depends on the value. */
    default Schema select(JsonScanner json) {
        return this;
    }

    /** Whether it has no null. */
    default boolean primitive() {
        return false;
    }

    /** A string, number or boolean in the spelling that JSON-B reads exactly. */
    default @Nullable String scalar(Event event, String text) {
        return null;
    }

    default @Nullable Members object() {
        return null;
    }

    default @Nullable Members array() {
        return null;
    }
}
