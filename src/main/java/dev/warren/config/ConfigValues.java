package dev.warren.config;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * Looks values up in the sources of MicroProfile Config. It replaces references itself, because {@link Config} also
 * turns $$ into $ and drops a backslash before a $, which changes passwords and SQL.
 */
public final class ConfigValues {
    /** The groups are a reference's name and default. */
    private static final Pattern DOLLAR =
            Pattern.compile("\\$\\$|\\\\\\$\\{|\\$\\{(?:([^\\s:{}$\",]+)(?::(?![-?=])((?:[^{}]++|\\{[^{}]*+})*+))?})?");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'|[“„‘][^“”‘’]*[”“’]");
    private static final Pattern OUTER_SPACE =
            Pattern.compile("^[\\s\\p{Z}\\u200B\\uFEFF]++|(?<![\\s\\p{Z}\\u200B\\uFEFF])[\\s\\p{Z}\\u200B\\uFEFF]++$");
    private static final Pattern NOT_IN_A_VARIABLE = Pattern.compile("[^A-Za-z0-9]");
    private static final String BOM = "\uFEFF";
    private static final int MAX_DEPTH = 8;

    /** A value as its source has it, and the name that it has there. */
    record Raw(ConfigSource source, String name, String text) {}

    private final List<ConfigSource> sources = new ArrayList<>();
    private final List<String> profiles;
    private final boolean expands;

    public ConfigValues(Config config) {
        config.getConfigSources().forEach(sources::add);
        profiles = config.getOptionalValues(Config.PROFILE, String.class).orElse(List.of());
        expands = config.getOptionalValue(Config.PROPERTY_EXPRESSIONS_ENABLED, Boolean.class)
                .orElse(true);
    }

    static String variableName(String key) {
        return sanitized(key).toUpperCase(Locale.ROOT);
    }

    /** The names that a key can have, in the order in which MicroProfile tries them in the environment. */
    static List<String> spellings(String key) {
        return List.of(key, sanitized(key), variableName(key));
    }

    /** The names that a value refers to. */
    static Stream<String> references(String text) {
        return DOLLAR.matcher(text)
                .results()
                .filter(match -> match.group(1) != null)
                .flatMap(match ->
                        Stream.concat(Stream.of(match.group(1)), references(requireNonNullElse(match.group(2), ""))));
    }

    List<ConfigSource> sources() {
        return sources;
    }

    List<String> profiles() {
        return profiles;
    }

    /** The names in every source, without the prefix of an active profile. */
    Set<String> names() {
        Set<String> names = new HashSet<>();
        for (ConfigSource source : sources) {
            Set<String> own = source.getPropertyNames();
            for (String name : own) {
                // The environment also lists each variable in a guessed spelling with dots, which nobody has set.
                boolean guessed = isEnvironment(source)
                        && spellings(name).stream().anyMatch(other -> !other.equals(name) && own.contains(other));
                if (!guessed) {
                    names.add(withoutProfile(name.replace(BOM, "")));
                }
            }
        }
        return names;
    }

    /** Null if it is not set, and empty if it is set to nothing. */
    public @Nullable String value(String key) {
        Raw raw = raw(key).orElse(null);
        if (raw == null) {
            return null;
        }
        if (QUOTED.matcher(raw.text()).matches()) {
            throw new SettingException(raw.name() + " is in quotes, which would become part of its value. Leave them"
                    + " out or, if they belong to it, put the value in an environment variable and write ${ITS_NAME}.");
        }
        String value = expand(raw.name(), raw.text(), 0);
        if ((key + value).indexOf('\uFFFD') >= 0) {
            throw new SettingException(raw.name() + " is not UTF-8. Save its file as UTF-8 or, for an environment"
                    + " variable, give the server a UTF-8 locale (LANG=C.UTF-8).");
        }
        return value;
    }

    Optional<Raw> raw(String key) {
        List<String> names = new ArrayList<>(spellings(key));
        // Java takes the byte order mark of a microprofile-config.properties for a part of its first key.
        names.add(BOM + key);
        profiles.forEach(profile -> names.addAll(0, spellings("%" + profile + "." + key)));
        for (ConfigSource source : sources) {
            for (String name : names) {
                String text = source.getValue(name);
                if (text != null) {
                    return Optional.of(new Raw(
                            source,
                            isEnvironment(source) ? variableName(name) : name.replace(BOM, ""),
                            OUTER_SPACE.matcher(text).replaceAll("")));
                }
            }
        }
        return Optional.empty();
    }

    private String expand(String name, String text, int depth) {
        return expands
                ? DOLLAR.matcher(text).replaceAll(match -> Matcher.quoteReplacement(replacement(name, match, depth)))
                : text;
    }

    private String replacement(String name, MatchResult match, int depth) {
        if (!match.group().startsWith("${")) {
            return match.group().replace("\\", "");
        }
        if (depth > MAX_DEPTH) {
            throw new SettingException(name + " has a ${...} that leads back to itself.");
        }
        return Optional.ofNullable(match.group(1))
                .flatMap(this::raw)
                .filter(raw -> !raw.text().isEmpty())
                // A secret in the environment is taken as it is.
                .map(raw -> isEnvironment(raw.source()) ? raw.text() : expand(name, raw.text(), depth + 1))
                .or(() -> Optional.ofNullable(match.group(2)).map(otherwise -> expand(name, otherwise, depth + 1)))
                .orElseThrow(() -> new SettingException(name + " has a ${...} that names no setting or environment"
                        + " variable with a value. Write ${NAME} or ${NAME:default}, or \\${ for those two characters"
                        + " (\\\\${ in a .properties file)."));
    }

    String withoutProfile(String name) {
        return profiles.stream()
                .flatMap(profile -> spellings("%" + profile + ".").stream())
                .filter(name::startsWith)
                .findFirst()
                .map(prefix -> name.substring(prefix.length()))
                .orElse(name);
    }

    private static boolean isEnvironment(ConfigSource source) {
        return source.getName().startsWith("Env");
    }

    private static String sanitized(String key) {
        return NOT_IN_A_VARIABLE.matcher(key).replaceAll("_");
    }
}
