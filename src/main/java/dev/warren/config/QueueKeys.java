package dev.warren.config;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which setting supplies each key of a queue: the queue's own, or a default that fits the queue. */
record QueueKeys(String own, Function<String, @Nullable String> source, boolean javaHandler) {
    static final String PREFIX = "warren.queue.";
    static final String DEFAULTS = "warren.queue-defaults.";

    /** Stands in for {@code sql}. Its value, as a source returns it, is the content of the file. */
    static final String SQL_FILE = "sql-file";

    static SettingsSection of(String label, Function<String, @Nullable String> source, boolean javaHandler) {
        return new SettingsSection(new QueueKeys(PREFIX + label + ".", source, javaHandler)::fullKey, source);
    }

    /** An empty value of the queue's own switches the default off. */
    private String fullKey(String key) {
        if (key.equals("sql")) {
            return statementKey();
        }
        return source.apply(own + key) == null && has(DEFAULTS + key) && defaultFits(key) ? DEFAULTS + key : own + key;
    }

    private String statementKey() {
        for (String prefix : List.of(own, DEFAULTS)) {
            if (has(prefix + "sql") && has(prefix + SQL_FILE)) {
                throw new SettingException(
                        "Both " + prefix + "sql and " + prefix + SQL_FILE + " are set. A queue has one statement.");
            }
            if (has(prefix + "sql") || has(prefix + SQL_FILE)) {
                return prefix + (has(prefix + "sql") ? "sql" : SQL_FILE);
            }
        }
        return own + "sql";
    }

    /** A default of {@code ordered} or {@code declare} is not dropped: a queue that contradicts it is refused. */
    private boolean defaultFits(String key) {
        if ((key.equals("type") || QueueSettings.NOT_FOR_DEAD_LETTERS.contains(key))
                && is(fullKey("handler"), QueueSettings.DEAD_LETTERS)) {
            return false;
        }
        return switch (key) {
            case "name" -> false;
            case "handler" -> !javaHandler;
            case "ttl" -> !is(own + "ordered", "true");
            case "lazy" -> !is(own + "type", "quorum");
            case "priorities" -> !is(own + "type", "quorum") && !is(own + "ordered", "true");
            case "expires", "auto-delete", "exclusive" -> defaultFits("priorities") && !turnsOn("shards");
            case "type" -> !turnsOn("priorities", "lazy", "expires", "auto-delete", "exclusive");
            case "shards" ->
                !is(fullKey("handler"), "none")
                        && !is(own + "declare", "false")
                        && !turnsOn("expires", "auto-delete", "exclusive");
            default -> true;
        };
    }

    private boolean turnsOn(String... ownKeys) {
        return Stream.of(ownKeys).anyMatch(key -> !List.of("", "false", "1").contains(word(own + key)));
    }

    private boolean has(String fullKey) {
        return !is(fullKey, "");
    }

    private boolean is(String fullKey, String word) {
        return word(fullKey).equals(word);
    }

    private String word(String fullKey) {
        String value = source.apply(fullKey);
        return value == null ? "" : value.strip().toLowerCase(Locale.ROOT);
    }
}
