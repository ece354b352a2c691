package dev.warren.config;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings under one prefix, read as typed values. A bad value is a {@link SettingException} that names its key. */
public final class SettingsSection {
    /** The look-behind keeps a run of spaces from being scanned once for each of them. */
    private static final Pattern COMMA = Pattern.compile("(?:(?<![\\s\\p{Z}])[\\s\\p{Z}]++)?,[\\s\\p{Z}]*+");

    private static final Pattern SIZE = Pattern.compile("(\\d{1,10})\\s*(b|kib|mib)?");

    private final UnaryOperator<String> fullKeys;
    private final Function<String, @Nullable String> source;

    /** The source is asked for whole keys, prefix included. */
    public SettingsSection(String prefix, Function<String, @Nullable String> source) {
        this(prefix::concat, source);
    }

    SettingsSection(UnaryOperator<String> fullKeys, Function<String, @Nullable String> source) {
        this.fullKeys = fullKeys;
        this.source = source;
    }

    public SettingsSection under(String more) {
        return new SettingsSection(key -> fullKey(more + key), source);
    }

    /** The same keys, but whoever asks for {@code asked} gets {@code actual}. */
    public SettingsSection renaming(String asked, String actual) {
        return new SettingsSection(key -> fullKey(key.equals(asked) ? actual : key), source);
    }

    /** The keys of one queue, with the defaults that fit it. */
    SettingsSection queue(String label, boolean javaHandler) {
        return QueueKeys.of(label, source, javaHandler);
    }

    public String fullKey(String key) {
        return fullKeys.apply(key);
    }

    /** Without the spaces around it; a blank value counts as not set. */
    public Optional<String> text(String key) {
        return Optional.ofNullable(source.apply(fullKey(key)))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    /** Whether it is set, but to nothing. */
    boolean isBlank(String key) {
        return source.apply(fullKey(key)) != null && text(key).isEmpty();
    }

    public String required(String key, String allowed) {
        return text(key)
                .orElseThrow(() -> new SettingException(fullKey(key) + " is not set. It must be " + allowed + "."));
    }

    /** A comma-separated list, without empty items. */
    public List<String> list(String key) {
        return text(key).stream()
                .flatMap(COMMA::splitAsStream)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** The parser returns an empty result for a value that is not allowed. */
    public <T> Optional<T> parsed(String key, String allowed, Function<String, Optional<T>> parser) {
        return text(key).map(value -> parser.apply(value).orElseThrow(() -> bad(key, allowed)));
    }

    /** One of the given lower-case words, in any letter case. */
    public Optional<String> choice(String key, String... words) {
        return parsed(
                key,
                "one of " + String.join(", ", words),
                value -> Arrays.stream(words).filter(value::equalsIgnoreCase).findFirst());
    }

    public boolean flag(String key, boolean otherwise) {
        return choice(key, "true", "false").map(Boolean::valueOf).orElse(otherwise);
    }

    public Optional<Integer> integer(String key, int min, int max) {
        return parsed(
                key,
                "a whole number from " + min + " to " + max,
                value -> Optional.of(value)
                        .filter(digits -> digits.matches("\\d{1,10}"))
                        .map(Long::valueOf)
                        .filter(number -> number >= min && number <= max)
                        .map(Long::intValue));
    }

    /** A duration of a millisecond or more. */
    public Optional<Duration> duration(String key) {
        return parsed(
                key,
                Durations.FORMAT + ", and not zero",
                value -> Durations.parse(value).filter(duration -> duration.toMillis() > 0));
    }

    Optional<Integer> bytes(String key, int maxMebibytes) {
        return parsed(key, "a size such as 65536, 512KiB or 16MiB, up to " + maxMebibytes + "MiB", value -> {
            Matcher matcher = SIZE.matcher(value.toLowerCase(Locale.ROOT));
            if (!matcher.matches()) {
                return Optional.empty();
            }
            int shift = "mib".equals(matcher.group(2)) ? 20 : "kib".equals(matcher.group(2)) ? 10 : 0;
            long size = Long.parseLong(matcher.group(1)) << shift;
            return size > 0 && size <= (long) maxMebibytes << 20 ? Optional.of((int) size) : Optional.empty();
        });
    }

    /** The error for a wrong value. It quotes the value, so use {@link #badSecret} where that may hold a secret. */
    public SettingException bad(String key, String allowed) {
        return new SettingException(fullKey(key) + " is \"" + text(key).orElse("") + "\". It must be " + allowed + ".");
    }

    public SettingException badSecret(String key, String allowed) {
        return new SettingException(
                fullKey(key) + " is wrong (not shown, as it may hold a secret). It must be " + allowed + ".");
    }
}
