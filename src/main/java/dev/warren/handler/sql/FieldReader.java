package dev.warren.handler.sql;

import static java.util.Objects.requireNonNullElse;

import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the fields that a statement uses from a JSON body, in one pass that keeps nothing else. */
final class FieldReader {
    private final List<String> fields;
    private final Set<String> used;
    private final Set<String> optional;
    private final Map<String, List<String>> byLetters;

    FieldReader(List<String> fields, Set<String> optional) {
        this.fields = fields;
        this.used = Set.copyOf(fields);
        this.optional = optional;
        this.byLetters = used.stream().collect(Collectors.groupingBy(FieldReader::letters));
    }

    /**
     * Returns a value for each parameter.
     *
     * @throws UnreadableMessage if the body is no JSON object, or a field is missing or ambiguous
     */
    List<JsonField> read(String body) {
        return JsonText.read(body, this::readObject);
    }

    private List<JsonField> readObject(JsonParser parser, Event first) {
        if (first != Event.START_OBJECT) {
            throw new UnreadableMessage("The body must be a JSON object, but it is a JSON "
                    + first.name().substring(first.name().indexOf('_') + 1).toLowerCase(Locale.ROOT) + ".");
        }
        Map<String, JsonField> found = new HashMap<>();
        Map<String, String> otherSpellings = new HashMap<>();
        while (parser.next() == Event.KEY_NAME) {
            String key = parser.getString();
            if (used.contains(key)) {
                readField(parser, key, found);
            } else {
                if (found.size() < used.size()) {
                    byLetters.getOrDefault(letters(key), List.of()).forEach(field -> otherSpellings.put(field, key));
                }
                JsonField.skip(parser, parser.next());
            }
        }
        List<JsonField> values = new ArrayList<>(fields.size());
        for (String field : fields) {
            JsonField value = found.get(field);
            if (value == null && otherSpellings.containsKey(field)) {
                throw invalid(
                        field,
                        "is missing, but the body has the field \"" + Texts.forLog(otherSpellings.get(field))
                                + "\". Spell it the same in the body and the statement.");
            }
            if (value == null && !optional.contains(field)) {
                throw invalid(field, "is missing.");
            }
            values.add(requireNonNullElse(value, JsonField.NULL));
        }
        return values;
    }

    private static void readField(JsonParser parser, String field, Map<String, JsonField> found) {
        try {
            JsonField value = JsonField.read(parser, parser.next());
            JsonField earlier = found.put(field, value);
            if (earlier != null && !earlier.equals(value)) {
                throw invalid(field, "is in the body twice, with different values.");
            }
        } catch (InvalidValueException e) {
            throw invalid(field, e.getMessage() + ".");
        }
    }

    private static UnreadableMessage invalid(String field, String predicate) {
        return new UnreadableMessage(error(field, predicate));
    }

    static String error(String field, String predicate) {
        return "The field \"" + field + "\" " + predicate;
    }

    /** What order_id, orderId and Order-ID have in common. Normalizing many accents takes quadratic time. */
    private static String letters(String name) {
        StringBuilder letters = new StringBuilder(name.length());
        Normalizer.normalize(Texts.clip(name, 200), Normalizer.Form.NFD)
                .codePoints()
                .filter(Character::isLetterOrDigit)
                .forEach(letter -> letters.appendCodePoint(Character.toLowerCase(letter)));
        return letters.toString();
    }
}
