package dev.warren.message;

import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the held row that a message is a copy of. Only a copy of the row's current generation is run. */
public record CopyMark(UUID row, int generation) {
    private static final Pattern FORM =
            Pattern.compile("(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}):(\\d{1,9})");

    public static @Nullable CopyMark of(Envelope envelope) {
        String text = Headers.text(envelope.headers().get(Headers.COPY));
        Matcher mark = text == null ? null : FORM.matcher(text);
        return mark != null && mark.matches()
                ? new CopyMark(UUID.fromString(mark.group(1)), Integer.parseInt(mark.group(2)))
                : null;
    }

    @Override
    public String toString() {
        return row + ":" + generation;
    }
}
