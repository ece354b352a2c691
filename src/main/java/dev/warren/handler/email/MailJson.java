package dev.warren.handler.email;

import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** Parses a mail's body, unless it repeats a field or has more parts than any valid mail. */
final class MailJson {
    /** A mail with every list at its limit has about 14,000. */
    private static final int MOST_TOKENS = 20_000;

    private MailJson() {}

    static JsonValue parse(String text) {
        Deque<Set<String>> names = new ArrayDeque<>();
        try (JsonParser parser = JsonText.PROVIDER.createParser(new StringReader(text))) {
            for (int count = 1; parser.hasNext(); count++) {
                JsonParser.Event event = parser.next();
                if (count > MOST_TOKENS) {
                    throw new UnreadableMessage(
                            "The body has more than " + MOST_TOKENS + " names and values, which no mail has.");
                } else if (event == JsonParser.Event.START_OBJECT) {
                    names.push(new HashSet<>());
                } else if (event == JsonParser.Event.END_OBJECT) {
                    names.pop();
                } else if (event == JsonParser.Event.KEY_NAME
                        && !names.getFirst().add(parser.getString())) {
                    throw JsonFields.wrong(parser.getString(), "is given twice");
                }
            }
        } catch (UnreadableMessage e) {
            throw e;
        } catch (RuntimeException malformed) {
            // Parsing stops at the same place, and names the fault.
        }
        return JsonText.parse(text);
    }
}
