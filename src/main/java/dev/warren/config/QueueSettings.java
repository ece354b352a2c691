package dev.warren.config;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue's settings.
 *
 * @param handler the lower-case name of a built-in handler or {@code none}; null for a Java handler
 * @param retry the delays between attempts
 * @param prefetch null where it is left to {@link #prefetch(boolean)}
 * @param rateInterval the time between two messages that {@code rate} allows
 * @param keys all of the queue's keys, from which a built-in handler reads its own
 */
public record QueueSettings(
        String label,
        String name,
        @Nullable String handler,
        boolean declare,
        List<Binding> bindings,
        ValueSource id,
        ValueSource messageType,
        boolean dropConflicts,
        List<Duration> retry,
        int workers,
        @Nullable Integer prefetch,
        Duration timeout,
        @Nullable Duration rateInterval,
        QueueShape shape,
        ValueSource key,
        boolean ordered,
        SettingsSection keys) {

    public record Binding(String exchange, String pattern) {}

    /** The keys that every queue takes. None holds a secret. */
    public static final List<String> KEYS = List.of(
            "name",
            "handler",
            "declare",
            "bindings",
            "id",
            "message-type",
            "conflicts",
            "retry",
            "workers",
            "prefetch",
            "group-commit",
            "timeout",
            "rate",
            "type",
            "max-length",
            "ttl",
            "priorities",
            "lazy",
            "expires",
            "auto-delete",
            "exclusive",
            "shards",
            "key",
            "ordered");

    /** The handler of a queue that is another application's dead-letter queue. */
    public static final String DEAD_LETTERS = "dead-letters";

    /** The keys that have no meaning for such a queue, as it is not Warren's. */
    static final List<String> NOT_FOR_DEAD_LETTERS = List.of(
            "max-length", "ttl", "priorities", "lazy", "expires", "auto-delete", "exclusive", "shards", "ordered");

    private static final List<Duration> RETRY = Stream.of("0s", "5s", "30s", "2m", "10m", "1h", "6h", "18h")
            .map(text -> Durations.parse(text).orElseThrow())
            .toList();
    private static final Pattern RATE = Pattern.compile("(?i)([1-9]\\d{0,6})\\s*/\\s*([smh])");

    /** Reads a queue's stored settings: keys without their prefix, such as {@code handler} and {@code retry}. */
    public static QueueSettings of(String label, Map<String, String> keys) {
        String prefix = QueueKeys.PREFIX + label + ".";
        return read(label, new SettingsSection(prefix, key -> keys.get(key.substring(prefix.length()))));
    }

    /** The defaults, for a queue that no instance runs and whose name may be anything. */
    public static QueueSettings ofUnregistered(String name) {
        return read(name, name, new SettingsSection(QueueKeys.PREFIX, key -> null));
    }

    /** Reads a queue as a person has written it, and so also refuses what may be meant in another way. */
    static QueueSettings configured(String label, SettingsSection keys) {
        QueueSettings queue = read(label, keys);
        Bindings.refuseAmbiguous(keys);
        if (keys.isBlank("retry")) {
            throw keys.bad("retry", "none for no retries, or left out for the usual ones");
        }
        if (label.contains("\"") && keys.text("name").isEmpty()) {
            throw new SettingException("The label " + label + " needs no quotes, which would become part of the name.");
        }
        return queue;
    }

    private static QueueSettings read(String label, SettingsSection keys) {
        String name = keys.text("name").orElse(label);
        if (!Names.usable(name) || name.startsWith("amq.")) {
            throw new SettingException("The queue name \"" + name + "\" (" + keys.fullKey("name")
                    + ") must have 1 to 200 bytes, no control character, and not begin with warren. or amq.");
        }
        return read(label, name, keys);
    }

    private static QueueSettings read(String label, String name, SettingsSection keys) {
        String handler =
                keys.text("handler").map(text -> text.toLowerCase(Locale.ROOT)).orElse(null);
        QueueSettings queue = new QueueSettings(
                label,
                name,
                handler,
                keys.flag("declare", true),
                Bindings.read(keys),
                keys.parsed("id", ValueSource.FORMAT, ValueSource::parse).orElse(ValueSource.MESSAGE_ID),
                keys.parsed("message-type", ValueSource.TYPE_FORMAT, ValueSource::parseType)
                        .orElse(ValueSource.TYPE),
                keys.choice("conflicts", "dead-letter", "drop").orElse("").equals("drop"),
                retry(keys, hasDestination(handler) ? RETRY.subList(1, RETRY.size()) : RETRY),
                keys.integer("workers", 1, 1000).orElse(4),
                keys.integer("prefetch", 1, 65535).orElse(null),
                keys.duration("timeout").orElse(Duration.ofSeconds(60)),
                keys.parsed("rate", "a rate such as 10/s, 500/m or 2000/h", QueueSettings::rateInterval)
                        .orElse(null),
                QueueShape.read(keys),
                keys.parsed("key", ValueSource.FORMAT, ValueSource::parse).orElse(ValueSource.KEY_HEADER),
                keys.flag("ordered", false),
                keys);
        queue.refuseContradictions();
        return queue;
    }

    /** Whether Warren consumes the queue, and does not only declare it. */
    public boolean handled() {
        return !"none".equals(handler);
    }

    /** Whether it is another application's dead-letter queue. */
    public boolean holdsDeadLetters() {
        return DEAD_LETTERS.equals(handler);
    }

    /** Whether the queue's arguments and policies are Warren's to decide. */
    public boolean ownedByWarren() {
        return declare && !holdsDeadLetters();
    }

    /** For a dead-letter queue: where its messages failed, if they do not say. */
    public Optional<String> origin() {
        return keys.parsed(
                "origin",
                "the name of the queue whose failures come to " + name,
                text -> Optional.of(text).filter(queue -> Names.usable(queue) && !queue.equals(name)));
    }

    public int prefetch(boolean groupCommit) {
        if (prefetch != null) {
            return prefetch;
        }
        int usual = hasDestination(handler) ? 1 : groupCommit ? 500 : 20;
        // More than a second's worth of a limited rate would only wait here, out of other instances' reach.
        return rateInterval == null
                ? usual
                : (int) Math.max(1, Math.min(usual, Duration.ofSeconds(1).dividedBy(rateInterval)));
    }

    /** The values given for {@link #KEYS}, from which {@link #of} reads the same queue on another instance. */
    public Map<String, String> given() {
        Map<String, String> given = new LinkedHashMap<>();
        KEYS.forEach(key -> keys.text(key).ifPresent(value -> given.put(key, value)));
        return given;
    }

    public QueueSettings withShards(int shards) {
        Map<String, String> given = given();
        given.put("shards", Integer.toString(shards));
        return of(label, given);
    }

    /** The same queue, as if its {@code bindings} also had these patterns, none of which has a double quote. */
    public QueueSettings withBindings(String exchange, List<String> patterns) {
        if (patterns.isEmpty()) {
            return this;
        }
        Map<String, String> given = given();
        for (String pattern : patterns.stream().sorted().toList()) {
            given.merge("bindings", Bindings.format(exchange, pattern), (before, added) -> before + ", " + added);
        }
        return of(label, given);
    }

    /** The key chooses for a channel alone, so a default is left out elsewhere. */
    public void refuseOtherGroupCommit(boolean ofHandler) {
        if (keys.flag("group-commit", ofHandler) != ofHandler
                && !keys.fullKey("group-commit").startsWith(QueueKeys.DEFAULTS)) {
            throw keys.bad(
                    "group-commit",
                    "left out, as it is for Reactive Messaging channels. @Handles has groupCommit, and sql always has it");
        }
    }

    private void refuseContradictions() {
        if (holdsDeadLetters()) {
            origin();
            for (String key : NOT_FOR_DEAD_LETTERS) {
                if (keys.text(key).isPresent()) {
                    throw keys.bad(key, "left out with handler=dead-letters: the queue is another application's");
                }
            }
        }
        if (shape.sharded() && !declare) {
            throw keys.bad("declare", "true with shards: Warren declares the shards and their exchange");
        }
        if (shape.sharded() && !handled()) {
            throw keys.bad("shards", "1 with handler=none: it takes Warren's consumers to read shards as one queue");
        }
        if (!ordered) {
            return;
        }
        if (shape.ttl() != null || shape.priorities() != null || shape.temporary()) {
            throw keys.bad(
                    "ordered",
                    "false with ttl, priorities, expires, auto-delete or exclusive: each lets a later message overtake");
        }
        if (!declare) {
            throw keys.bad("declare", "true with ordered: Warren declares the queue with a single active consumer");
        }
    }

    private static boolean hasDestination(@Nullable String handler) {
        return "email".equals(handler) || "webhook".equals(handler);
    }

    private static List<Duration> retry(SettingsSection keys, List<Duration> otherwise) {
        if (keys.text("retry").isEmpty()) {
            return otherwise;
        }
        List<String> delays = keys.list("retry");
        if (delays.size() == 1 && delays.get(0).equalsIgnoreCase("none")) {
            return List.of();
        }
        List<Duration> parsed =
                delays.stream().flatMap(text -> Durations.parse(text).stream()).toList();
        if (parsed.isEmpty() || parsed.size() < delays.size()) {
            throw keys.bad("retry", "none, or a comma-separated list, each " + Durations.FORMAT);
        }
        return parsed;
    }

    private static Optional<Duration> rateInterval(String text) {
        Matcher rate = RATE.matcher(text);
        return rate.matches()
                ? Durations.parse("1" + rate.group(2)).map(unit -> unit.dividedBy(Long.parseLong(rate.group(1))))
                : Optional.empty();
    }
}
