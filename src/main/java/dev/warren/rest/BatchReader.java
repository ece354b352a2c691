package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.PublishStatus;
import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import dev.warren.operations.Problem;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a batch, a JSON array or JSON Lines, an item at a time, so that it stops at the first one past the limit. */
final class BatchReader {
    static final int MAX_ITEMS = 10_000;

    /** For an item's id and key, and for what the readers read ahead. The body's own size is checked later. */
    private static final int SLACK = 256 << 10;

    record BatchItem(@Nullable String id, @Nullable String key, byte[] body) {}

    /** A body is written anew from its parsed form, which would silently lose all but the last of a repeated member. */
    private final JsonParserFactory parsers =
            JsonText.parsersWithOwnBuffers(Map.of("org.eclipse.parsson.rejectDuplicateKeys", true));

    private final List<BatchItem> items = new ArrayList<>();

    private final int maxSize;
    private long readForItem;

    private BatchReader(int maxSize) {
        this.maxSize = maxSize;
    }

    /** Throws a {@link Problem} that names the first bad item by its index, from 0. */
    static List<BatchItem> parse(byte[] body, int maxSize) {
        BatchReader batch = new BatchReader(maxSize);
        try (BufferedReader text = new BufferedReader(new InputStreamReader(batch.metered(body), UTF_8.newDecoder()))) {
            if (skipToContent(text) == '[') {
                batch.readArray(text);
            } else {
                batch.readLines(text);
            }
        } catch (Problem problem) {
            throw problem;
        } catch (IOException | RuntimeException e) {
            throw Texts.causes(e).stream().anyMatch(CharacterCodingException.class::isInstance)
                    ? Problem.invalid("The batch is not valid UTF-8.")
                    : batch.bad("is not JSON: " + e.getMessage());
        }
        if (batch.items.isEmpty()) {
            throw Problem.invalid(
                    "The batch has no items. Send a JSON array, or JSON Lines, of {\"id\"?, \"key\"?, \"body\"}.");
        }
        return batch.items;
    }

    /** Stops within an item that is far past the limit for a message, as its parsed form takes many times its size. */
    private InputStream metered(byte[] body) {
        return new ByteArrayInputStream(body) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                readForItem += length;
                if (readForItem > (long) maxSize + SLACK) {
                    throw Problem.tooLarge("Item " + items.size(), maxSize, "warren.publish.max-size");
                }
                return super.read(into, offset, length);
            }
        };
    }

    private static int skipToContent(BufferedReader text) throws IOException {
        int next;
        do {
            text.mark(1);
            next = text.read();
        } while (next == '\uFEFF' || Character.isWhitespace(next));
        text.reset();
        return next;
    }

    private void readArray(BufferedReader text) {
        try (JsonParser parser = parsers.createParser(text)) {
            parser.next();
            while (parser.next() != JsonParser.Event.END_ARRAY) {
                add(parser.getValue());
            }
            if (parser.hasNext()) {
                throw bad("follows the end of the array");
            }
        }
    }

    private void readLines(BufferedReader text) throws IOException {
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            if (!line.isBlank()) {
                try (JsonParser parser = parsers.createParser(new StringReader(line))) {
                    parser.next();
                    JsonValue item = parser.getValue();
                    if (parser.hasNext()) {
                        throw bad("is not JSON: there is more after the first value");
                    }
                    add(item);
                }
            }
        }
    }

    private void add(JsonValue value) {
        readForItem = 0;
        if (items.size() == MAX_ITEMS) {
            throw Problem.of(PublishStatus.TOO_LARGE, "The batch has more than the limit of " + MAX_ITEMS + " items.");
        }
        if (!(value instanceof JsonObject item) || !item.containsKey("body")) {
            throw bad("must be an object with a \"body\"");
        }
        for (String field : item.keySet()) {
            if (!field.equals("id") && !field.equals("key") && !field.equals("body")) {
                throw bad("has the unknown field \"" + Texts.clip(field, 100) + "\"; there are id, key and body");
            }
        }
        String body = String.valueOf(item.get("body"));
        if (!UTF_8.newEncoder().canEncode(body)) {
            throw bad("has half of a surrogate pair in its body");
        }
        items.add(new BatchItem(text(item, "id"), text(item, "key"), body.getBytes(UTF_8)));
    }

    private @Nullable String text(JsonObject item, String field) {
        JsonValue value = item.getOrDefault(field, JsonValue.NULL);
        return switch (value.getValueType()) {
            case NULL -> null;
            case STRING -> ((JsonString) value).getString();
            case NUMBER -> value.toString();
            default -> throw bad("must have text or a number as its \"" + field + "\"");
        };
    }

    private Problem bad(String what) {
        return Problem.invalid(
                "Item " + items.size() + " " + what + (what.endsWith(".") ? "" : ".") + " Nothing was sent.");
    }
}
