package dev.warren.binding;

import dev.warren.message.Texts;
import java.util.List;

/** A value does not fit its schema. The message is the rest of a sentence that starts with the {@link #subject}. */
final class Mismatch extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mismatch(String predicate) {
        super(predicate, null, false, false);
    }

    /** The value comes last, where the grouping of dead letters masks it. */
    static Mismatch of(Schema schema, String found) {
        return new Mismatch("must be " + schema.expected() + ". Found: " + found);
    }

    /** Names a place in the body, such as {@code lines[2].price}, from its field names and array indexes. */
    static String subject(List<Object> path) {
        StringBuilder text = new StringBuilder();
        for (Object step : path) {
            text.append(step instanceof Integer ? "[" + step + "]" : text.isEmpty() ? step : "." + step);
        }
        return path.isEmpty() ? "it" : "the field " + Texts.clip(text.toString(), 200);
    }
}
