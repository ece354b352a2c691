package dev.warren.config;

import dev.warren.config.ConfigValues.Raw;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Reads {@link Settings} from MicroProfile Config, with the checks that depend on where a setting is written. */
final class SettingsReader {
    private final ConfigValues values;
    private final ClassLoader loader;
    private final Set<String> names;
    private final Optional<PropertiesFile> settingsFile;
    private final List<PropertiesFile> files = new ArrayList<>();
    private final Map<String, Optional<String>> read = new ConcurrentHashMap<>();

    /** The names, in every spelling, that a value refers to. They need no meaning of their own. */
    private final Set<String> referenced;

    SettingsReader(Config config, ClassLoader loader) {
        this.loader = loader;
        values = new ConfigValues(config);
        names = values.names();
        settingsFile = values.sources().stream()
                .flatMap(source -> source instanceof SettingsFile file ? file.file().stream() : Stream.empty())
                .findFirst();
        settingsFile.ifPresent(files::add);
        addResources("");
        values.profiles().forEach(profile -> addResources("-" + profile));
        referenced = Stream.concat(
                        names.stream()
                                .filter(KnownKeys::resemblesWarrens)
                                .flatMap(name -> values.raw(name).stream())
                                .map(Raw::text),
                        files.stream().flatMap(file -> file.values().values().stream()))
                .flatMap(ConfigValues::references)
                .flatMap(name -> ConfigValues.spellings(name).stream())
                .collect(Collectors.toSet());
        files.forEach(file -> file.values().keySet().forEach(key -> refuseMisplaced(file, key)));
        // After that check, because Liberty's variables can be set here.
        values.raw("server.config.dir")
                .map(folder -> Path.of(folder.text(), "bootstrap.properties"))
                .filter(Files::isReadable)
                .ifPresent(path -> files.add(PropertiesFile.bootstrap(path)));
    }

    static SettingsReader ofApplication() {
        return new SettingsReader(
                ConfigProvider.getConfig(), Thread.currentThread().getContextClassLoader());
    }

    /** With the given keys in place of those in the sources. */
    Settings settingsWith(Map<String, String> given) {
        names.addAll(given.keySet());
        given.forEach((key, value) -> read.put(key, Optional.of(value)));
        return settings();
    }

    Settings settings() {
        return Settings.read(
                names,
                key -> read.computeIfAbsent(key, absent -> Optional.ofNullable(value(key)))
                        .orElse(null),
                namesToCheck());
    }

    Set<String> namesToCheck() {
        Set<String> unexplained = new HashSet<>(names);
        unexplained.removeAll(referenced);
        return unexplained;
    }

    private @Nullable String value(String key) {
        String value = values.value(key);
        if (value == null || value.isEmpty()) {
            return key.equals("warren.datasource")
                    ? PersistenceXml.dataSource(loader).orElse(null)
                    : value;
        }
        Raw raw = values.raw(key).orElseThrow();
        Optional<PropertiesFile> origin = files.stream()
                .filter(file -> raw.text().equals(file.values().get(raw.name())))
                .findFirst();
        if (key.endsWith("." + QueueKeys.SQL_FILE)) {
            return statementIn(value, raw.name(), origin.or(() -> settingsFile));
        }
        // XML and YAML join lines too, and leave no trace of where they did.
        if (SqlText.isStatementKey(key)
                && (origin.isEmpty() || !value.equals(raw.text()))
                && SqlText.lineComments(value).anyMatch(value::endsWith)) {
            throw new SettingException(raw.name() + " ends in a -- comment, which hides the rest of the statement if"
                    + " its lines were joined. Write /* ... */, or put the statement in a file (sql-file).");
        }
        return value;
    }

    private static String statementIn(String path, String name, Optional<PropertiesFile> base) {
        try {
            String statement = Path.of(path).isAbsolute()
                    ? PropertiesFile.text(Path.of(path))
                    : base.orElseThrow(() -> new SettingException("With no settings file, it must be absolute."))
                            .sibling()
                            .apply(path);
            if (statement.isBlank()) {
                throw new SettingException("That file is empty.");
            }
            return statement;
        } catch (SettingException | IllegalArgumentException e) {
            throw new SettingException(name + " is \"" + path + "\". " + e.getMessage());
        }
    }

    private void refuseMisplaced(PropertiesFile file, String written) {
        String key = values.withoutProfile(written);
        if (referenced.contains(key) || key.startsWith("%")) {
            return;
        }
        if (ServerVariables.KEYS.contains(key)) {
            throw new SettingException(key + " has no effect in " + file.name() + ", as Liberty reads it. Set "
                    + ConfigValues.variableName(key) + " in the environment.");
        }
        if (!key.matches("(warren|mp|otel)\\..*|warren/mp-rest/.*")) {
            throw new SettingException("The unknown key " + key + " is in " + file.name() + ". Keys there begin with"
                    + " warren. and are written as in warren.inbox.retention.");
        }
    }

    private void addResources(String suffix) {
        try {
            Collections.list(loader.getResources("META-INF/microprofile-config" + suffix + ".properties"))
                    .forEach(url -> files.add(PropertiesFile.resource(url, loader)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
