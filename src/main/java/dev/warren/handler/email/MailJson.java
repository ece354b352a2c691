package dev.warren.handler.email;

import dev.warren.message.JsonScanner;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonValue;

/** Parses a mail's body, and stops as soon as it has more parts than any valid mail. */
final class MailJson extends JsonScanner {
    /** A mail with every list at its limit has about 14,000. */
    private static final int MAX_TOKENS = 20_000;

    private int count;

    private MailJson(String text) {
        super(text);
    }

    static JsonValue parse(String text) {
        try (MailJson json = new MailJson(text)) {
            return json.readAll();
        }
    }

    @Override
    public Event next() {
        if (++count > MAX_TOKENS) {
            throw new UnreadableMessage(
                    "The body has more than " + MAX_TOKENS + " names and values, which no mail has.");
        }
        return super.next();
    }
}
