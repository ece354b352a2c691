package dev.warren.operations;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Destinations;
import dev.warren.config.Durations;
import dev.warren.config.Names;
import dev.warren.config.Times;
import dev.warren.message.Envelope;
import dev.warren.message.JsonScanner;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.JobTable.BulkRequest;
import dev.warren.store.Page;
import dev.warren.store.Reason;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a request, from a query, a form or a JSON object. One that is unknown, repeated or blank is refused,
 * since ignoring it would widen a filter.
 */
public final class Parameters {
    public static final String FILTER = "queue reason group since until text job type";
    public static final String PAGE = "cursor limit";
    public static final Parameters NONE = new Parameters(Map.of());

    /** The one parameter that may be repeated. */
    private static final String IDS = "ids";

    private static final int MAX_LENGTH = 1_000;

    private final Map<String, List<String>> values;

    private Parameters(Map<String, List<String>> values) {
        this.values = values;
    }

    public static Parameters of(Map<String, String> given) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        given.forEach((name, value) -> values.put(name, List.of(value)));
        return new Parameters(values);
    }

    /** Reads a query or a form as it was sent, with a character for each byte. */
    public static Parameters ofQuery(@Nullable String query) {
        if (query == null) {
            return NONE;
        }
        Parameters given = new Parameters(new LinkedHashMap<>());
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()) {
                given.add(decode(parts[0]), parts.length == 1 ? "" : decode(parts[1]));
            }
        }
        return given;
    }

    /** A filter, in which a null member is refused too. */
    public static Parameters ofJson(byte[] body) {
        return ofJson(body, "{\"queue\": \"orders\"}; {} means all");
    }

    public static Parameters ofJson(byte[] body, String example) {
        String expected = "The body must be a JSON object, such as " + example + ".";
        JsonValue json;
        try {
            json = new JsonScanner(new Envelope("", "", new AMQP.BasicProperties(), body).text()).readAll();
        } catch (UnreadableMessage e) {
            throw Problem.invalid(e.getMessage() + " " + expected);
        }
        if (!(json instanceof JsonObject members)) {
            throw Problem.invalid(expected);
        }
        Parameters given = new Parameters(new LinkedHashMap<>());
        members.forEach((name, value) -> {
            if (value instanceof JsonStructure || JsonValue.NULL.equals(value)) {
                throw invalid(name, "must be text, a number, true or false, or be left out");
            }
            given.add(name, value instanceof JsonString text ? text.getString() : value.toString());
        });
        return given;
    }

    /** Refuses any other name. */
    public Parameters only(Collection<String> known) {
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                throw invalid(
                        name,
                        "is unknown. "
                                + (known.isEmpty()
                                        ? "This request takes none"
                                        : "There are: " + String.join(", ", known)));
            }
        }
        return this;
    }

    /** A copy with one parameter set or, for an empty value, left out. */
    public Parameters with(String name, String value) {
        Map<String, List<String>> changed = new LinkedHashMap<>(values);
        changed.compute(name, (same, old) -> value.isEmpty() ? null : List.of(value));
        return new Parameters(changed);
    }

    /** For a form, which also sends the fields that were left empty. */
    public Parameters withoutBlanks() {
        Map<String, List<String>> filledIn = new LinkedHashMap<>(values);
        filledIn.values().removeIf(given -> given.get(0).isBlank());
        return new Parameters(filledIn);
    }

    public Map<String, String> toMap() {
        Map<String, String> first = new LinkedHashMap<>();
        values.forEach((name, given) -> first.put(name, given.get(0)));
        return first;
    }

    /** Exactly as it was sent; empty if it was not. */
    public String raw(String name) {
        return values.getOrDefault(name, List.of("")).get(0);
    }

    public String required(String name) {
        if (raw(name).isEmpty()) {
            throw invalid(name, "is missing");
        }
        return raw(name);
    }

    public boolean flag(String name) {
        return Boolean.TRUE.equals(bool(name));
    }

    /** The time that a chart covers. */
    public Duration span() {
        Duration span = parsed(
                "span",
                "a duration from 5s to 24h",
                text -> Durations.parse(text)
                        .filter(given -> given.toSeconds() >= 5 && given.compareTo(Duration.ofHours(24)) <= 0));
        return requireNonNullElse(span, Duration.ofMinutes(15));
    }

    public Page.Request page(int usualLimit) {
        return new Page.Request(raw("cursor").strip(), requireNonNullElse(count("limit", 1_000), usualLimit));
    }

    public DeadLetterFilter filter() {
        return new DeadLetterFilter(
                queue(),
                choice("reason", List.of(Reason.values()), Reason::word),
                parsed("group", "a group's id, which is 16 hex digits", text -> matching(text, "\\p{XDigit}{16}")),
                parsed("since", Times.FORMAT, Times::parse),
                parsed("until", Times.FORMAT, Times::parse),
                parsed("text", "valid text of at most " + MAX_LENGTH + " characters", Optional::of),
                parsed("job", "a bulk job's id", Parameters::uuid),
                text("type"),
                Destinations.ALL);
    }

    /** The rows that were selected. */
    public List<UUID> ids() {
        return values.getOrDefault(IDS, List.of()).stream()
                .map(text -> uuid(text)
                        .orElseThrow(() -> Problem.invalid("\"" + text + "\" is not an id that Warren gave out.")))
                .toList();
    }

    BulkRequest bulkRequest(Caller caller, DeadLetterAction action) {
        Double rate = parsed(
                "ratePerSecond",
                "a number from 0.001 to 1000000",
                text -> number(text, "\\d+(\\.\\d+)?([eE][-+]?\\d+)?", 0.001, 1_000_000));
        return new BulkRequest(
                action,
                caller.limit(filter()),
                ids(),
                parsed("selection", "an id that Warren gave out", Parameters::uuid),
                requireNonNullElse(count("limit", Integer.MAX_VALUE), Integer.MAX_VALUE),
                rate);
    }

    @Nullable
    String queue() {
        return parsed("queue", "a queue's name", name -> Optional.of(name).filter(Parameters::couldNameQueue));
    }

    /** For comparing with a text column. */
    @Nullable
    String text(String name) {
        return parsed(
                name,
                "valid text of at most " + MAX_LENGTH + " characters",
                text -> Optional.of(Texts.clip(text, MAX_LENGTH)));
    }

    @Nullable
    Boolean bool(String name) {
        return choice(name, List.of(true, false), String::valueOf);
    }

    <T> @Nullable T choice(String name, List<T> choices, Function<T, String> word) {
        return parsed(
                name,
                "one of " + choices.stream().map(word).collect(Collectors.joining(", ")),
                text -> choices.stream()
                        .filter(choice -> word.apply(choice).equalsIgnoreCase(text))
                        .findFirst());
    }

    static boolean couldNameQueue(String name) {
        return !name.isEmpty() && Names.fitsShortString(name) && name.indexOf('\0') < 0;
    }

    /** An id that is malformed names nothing, like one that is unknown. */
    static UUID id(String text, String what) {
        return uuid(text).orElseThrow(() -> Problem.notFound(what, text));
    }

    static Optional<UUID> uuid(String text) {
        return matching(text.strip(), "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
                .map(UUID::fromString);
    }

    /** The number of one of a dead letter's edits, or 0 for none. */
    public @Nullable Integer editNumber(String name) {
        return parsed(
                name,
                "a whole number",
                text -> number(text, "\\d+", 0, Integer.MAX_VALUE).map(Double::intValue));
    }

    private @Nullable Integer count(String name, int most) {
        return parsed(
                name,
                "a whole number from 1 to " + most,
                text -> number(text, "\\d+", 1, most).map(Double::intValue));
    }

    private static Optional<Double> number(String text, String form, double least, double most) {
        return matching(text, form).map(Double::valueOf).filter(number -> number >= least && number <= most);
    }

    private <T> @Nullable T parsed(String name, String allowed, Function<String, Optional<T>> parser) {
        if (!values.containsKey(name)) {
            return null;
        }
        String value = raw(name);
        if (value.isBlank()) {
            throw invalid(name, "is blank. Give it a value, or leave it out");
        }
        return Optional.of(value.strip())
                .filter(text -> text.length() <= MAX_LENGTH && Texts.wellFormed(text))
                .flatMap(parser)
                .orElseThrow(() -> invalid(name, "is \"" + Texts.clip(value, 100) + "\". It must be " + allowed));
    }

    private void add(String name, String value) {
        if (values.containsKey(name) && !name.equals(IDS)) {
            throw invalid(name, "is given twice");
        }
        values.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
    }

    private static Optional<String> matching(String text, String regex) {
        return Optional.of(text).filter(given -> given.matches(regex));
    }

    private static String decode(String text) {
        try {
            return UTF_8.newDecoder()
                    .decode(ISO_8859_1.encode(URLDecoder.decode(text, ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw Problem.invalid("A parameter is not UTF-8.");
        } catch (IllegalArgumentException e) {
            throw Problem.invalid("A parameter has a % that is not followed by two hex digits.");
        }
    }

    private static Problem invalid(String name, String what) {
        return Problem.invalid("The parameter \"" + Texts.clip(name, 100) + "\" " + what + ".");
    }
}
