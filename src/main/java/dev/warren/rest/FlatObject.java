package dev.warren.rest;

import com.rabbitmq.client.AMQP;
import dev.warren.message.Envelope;
import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonObject;
import jakarta.json.stream.JsonParser;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a JSON object of plain values as text. A null or repeated member is refused: it would silently drop a filter. */
final class FlatObject {
    private static final String EXPECTED =
            "The body must be a JSON object, such as {\"queue\": \"orders\"}; {} means all.";

    private FlatObject() {}

    static Map<String, String> parse(byte[] body) {
        String text;
        try {
            Envelope envelope = new Envelope("", "", new AMQP.BasicProperties(), body);
            text = envelope.text();
            if (!(envelope.json() instanceof JsonObject)) {
                throw Problem.invalid(EXPECTED);
            }
        } catch (UnreadableMessage e) {
            throw Problem.invalid(e.getMessage() + " " + EXPECTED);
        }
        Map<String, String> members = new LinkedHashMap<>();
        try (JsonParser parser = JsonText.PROVIDER.createParser(new StringReader(text))) {
            parser.next();
            while (parser.next() == JsonParser.Event.KEY_NAME) {
                String name = parser.getString();
                String value = switch (parser.next()) {
                    case VALUE_STRING, VALUE_NUMBER -> parser.getString();
                    case VALUE_TRUE -> "true";
                    case VALUE_FALSE -> "false";
                    default -> throw bad(name, "must be text, a number, true or false, or be left out");
                };
                if (members.put(name, value) != null) {
                    throw bad(name, "is given twice");
                }
            }
        }
        return members;
    }

    private static Problem bad(String name, String what) {
        return Problem.invalid("\"" + Texts.clip(name, 100) + "\" " + what + ".");
    }
}
