package dev.warren.message;

import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonLocation;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A streaming parser for a message's body. It throws {@link UnreadableMessage} where a plain one would round a number,
 * drop a repeated field or exhaust the heap. Skipped values are checked for syntax alone, and cost no memory.
 */
public class JsonScanner implements JsonParser {
    /** What is built from a token takes up to about 75 bytes, so one body can fill little more than half of the heap. */
    private static final long MAX_TOKENS = Runtime.getRuntime().maxMemory() / 128;

    /** Converting a number takes time that grows with the square of its length. */
    private static final int MAX_NUMBER_LENGTH = 1_100;

    private record Token(Event event, String text) {}

    private final String json;
    private final long maxTokens;
    private final String whyLimited;
    private final JsonParser source;
    private final List<Token> lookahead = new ArrayList<>();
    private int nextAhead;
    private Token current = new Token(Event.VALUE_NULL, "");
    private int depth;
    private long tokens;

    public JsonScanner(String json) {
        this(json, MAX_TOKENS, "is the limit for this heap. Split the message, or raise the heap and replay it");
    }

    /** With a lower limit of names and values, and the words that follow "which" in its error. */
    public JsonScanner(String json, long maxTokens, String whyLimited) {
        this.json = json;
        this.maxTokens = maxTokens;
        this.whyLimited = whyLimited;
        this.source = JsonText.parser(json);
    }

    @Override
    public boolean hasNext() {
        return tokens == 0 || depth > 0;
    }

    @Override
    public Event next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        checkCount(++tokens);
        return advance();
    }

    /** Moves on like {@link #next}, for a caller that keeps nothing of the token. */
    final Event advance() {
        if (nextAhead < lookahead.size()) {
            current = lookahead.get(nextAhead++);
        } else {
            lookahead.clear();
            nextAhead = 0;
            current = read();
        }
        depth += depthChange(current.event());
        return current.event();
    }

    /** Reads the whole text, which must be exactly one value, as a tree. That closes the scanner. */
    public final JsonValue readAll() {
        try (source) {
            next();
            JsonValue value = getValue();
            expectEnd();
            return value;
        }
    }

    /** Refuses a body that goes on after its first value. */
    public final void expectEnd() {
        JsonText.expectEnd(source, json);
    }

    /** At the start of an object: the text of one of its fields, or null if it is absent. Consumes nothing. */
    public final @Nullable String peekField(String name) {
        int level = 1;
        for (int i = nextAhead; level > 0; i++) {
            Token token = peek(i);
            if (level == 1 && token.event() == Event.KEY_NAME && token.text().equals(name)) {
                return peek(i + 1).text();
            }
            level += depthChange(token.event());
        }
        return null;
    }

    /** Changes what the current token appears to be. */
    protected final void replace(Event event, String text) {
        current = new Token(event, text);
    }

    @Override
    public Event currentEvent() {
        return current.event();
    }

    @Override
    public String getString() {
        return switch (current.event()) {
            case KEY_NAME, VALUE_STRING, VALUE_NUMBER -> current.text();
            default -> throw new IllegalStateException("a string or a number was expected");
        };
    }

    @Override
    public BigDecimal getBigDecimal() {
        return number(getString());
    }

    /** Throws {@link UnreadableMessage} past the limit of length, and {@link NumberFormatException} for other text. */
    public static BigDecimal number(String text) {
        if (text.length() > MAX_NUMBER_LENGTH) {
            throw new UnreadableMessage("The body has a number of more than " + MAX_NUMBER_LENGTH + " characters.");
        }
        return new BigDecimal(text);
    }

    @Override
    public boolean isIntegralNumber() {
        return getBigDecimal().scale() == 0;
    }

    @Override
    public int getInt() {
        return Math.toIntExact(getLong());
    }

    @Override
    public long getLong() {
        return isShortInteger(current.text())
                ? Long.parseLong(current.text())
                : getBigDecimal().longValueExact();
    }

    /** Whether it is a plain integer that is too short to overflow a {@code long}. Most numbers are. */
    public static boolean isShortInteger(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        boolean digits = text.length() > start && text.length() <= 18;
        for (int i = start; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits;
    }

    @Override
    public JsonValue getValue() {
        return switch (current.event()) {
            case START_OBJECT -> getObject();
            case START_ARRAY -> getArray();
            case KEY_NAME, VALUE_STRING -> JsonText.PROVIDER.createValue(current.text());
            case VALUE_NUMBER -> getNumber();
            case VALUE_TRUE -> JsonValue.TRUE;
            case VALUE_FALSE -> JsonValue.FALSE;
            case VALUE_NULL -> JsonValue.NULL;
            case END_OBJECT, END_ARRAY -> throw new IllegalStateException("a value was expected");
        };
    }

    @Override
    public JsonObject getObject() {
        expect(Event.START_OBJECT, "an object");
        JsonObjectBuilder object = JsonText.PROVIDER.createObjectBuilder();
        Set<String> names = new HashSet<>();
        while (next() != Event.END_OBJECT) {
            String name = current.text();
            if (!names.add(name)) {
                throw repeated(name);
            }
            next();
            object.add(name, getValue());
        }
        return object.build();
    }

    @Override
    public JsonArray getArray() {
        expect(Event.START_ARRAY, "an array");
        JsonArrayBuilder array = JsonText.PROVIDER.createArrayBuilder();
        while (next() != Event.END_ARRAY) {
            array.add(getValue());
        }
        return array.build();
    }

    @Override
    public Stream<JsonValue> getArrayStream() {
        return getArray().stream();
    }

    @Override
    public Stream<Map.Entry<String, JsonValue>> getObjectStream() {
        return getObject().entrySet().stream();
    }

    @Override
    public void skipObject() {
        skipContainer();
    }

    @Override
    public void skipArray() {
        skipContainer();
    }

    /** Moves to the end of the innermost object or array. Parsson's own skipping never ends on a truncated text. */
    protected void skipContainer() {
        for (int outer = depth - 1; depth > Math.max(outer, 0); ) {
            advance();
        }
    }

    @Override
    public JsonLocation getLocation() {
        return source.getLocation();
    }

    @Override
    public void close() {
        source.close();
    }

    static UnreadableMessage repeated(String name) {
        return new UnreadableMessage("The body has the field \"" + Texts.clip(name, 100) + "\" twice.");
    }

    private JsonValue getNumber() {
        try {
            return isShortInteger(current.text())
                    ? JsonText.PROVIDER.createValue(Long.parseLong(current.text()))
                    : JsonText.PROVIDER.createValue(getBigDecimal());
        } catch (NumberFormatException e) {
            throw new UnreadableMessage("The body has a number whose exponent is too large.");
        }
    }

    private void expect(Event event, String what) {
        if (current.event() != event) {
            throw new IllegalStateException(what + " was expected");
        }
    }

    private Token peek(int index) {
        if (index == lookahead.size()) {
            checkCount(index);
            lookahead.add(read());
        }
        return lookahead.get(index);
    }

    private Token read() {
        try {
            Event event = source.next();
            boolean hasText = event == Event.KEY_NAME || event == Event.VALUE_STRING || event == Event.VALUE_NUMBER;
            return new Token(event, hasText ? source.getString() : "");
        } catch (RuntimeException e) {
            throw JsonText.syntaxError(e, json);
        }
    }

    private static int depthChange(Event event) {
        return switch (event) {
            case START_OBJECT, START_ARRAY -> 1;
            case END_OBJECT, END_ARRAY -> -1;
            default -> 0;
        };
    }

    private void checkCount(long count) {
        if (count > maxTokens) {
            throw new UnreadableMessage(
                    "The body has more than " + maxTokens + " names and values, which " + whyLimited + ".");
        }
    }
}
