package dev.warren.config;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/** The file that {@code WARREN_CONFIG} names, as a source that the environment overrides. */
public final class SettingsFile implements ConfigSource {
    private static final int BELOW_THE_ENVIRONMENT = 250;

    private @Nullable PropertiesFile file;
    private @Nullable SettingException problem;

    public SettingsFile() {
        this(System.getenv("WARREN_CONFIG"));
    }

    SettingsFile(@Nullable String path) {
        // A source that throws takes the whole server's configuration down, so the problem is kept for start-up.
        try {
            if (path != null && !path.isBlank()) {
                file = PropertiesFile.settings(Path.of(path.strip()));
            }
        } catch (SettingException e) {
            problem = e;
        }
    }

    /** Empty if there is none. Throws what was wrong with it. */
    Optional<PropertiesFile> file() {
        if (problem != null) {
            throw problem;
        }
        return Optional.ofNullable(file);
    }

    @Override
    public Map<String, String> getProperties() {
        return file == null ? Map.of() : file.values();
    }

    @Override
    public Set<String> getPropertyNames() {
        return getProperties().keySet();
    }

    @Override
    public @Nullable String getValue(String key) {
        return getProperties().get(key);
    }

    @Override
    public String getName() {
        return "WARREN_CONFIG";
    }

    @Override
    public int getOrdinal() {
        return BELOW_THE_ENVIRONMENT;
    }
}
