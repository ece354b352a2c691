package dev.warren.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/** The file that {@code WARREN_CONFIG} names, as a source that the environment overrides. */
public final class SettingsFile implements ConfigSource {
    private static final int BELOW_THE_ENVIRONMENT = 250;
    private static final int MOST_BYTES = 1 << 20;

    private final Map<String, String> values = new LinkedHashMap<>();
    private @Nullable String problem;

    public SettingsFile() {
        this(System.getenv("WARREN_CONFIG"));
    }

    SettingsFile(@Nullable String path) {
        if (path == null || path.isBlank()) {
            return;
        }
        // A source that throws takes the whole server's configuration down, so the problem is kept for start-up.
        try {
            load(Path.of(path));
        } catch (NoSuchFileException e) {
            problem = "does not exist";
        } catch (CharacterCodingException e) {
            problem = "is not UTF-8; save it as UTF-8";
        } catch (IOException | IllegalArgumentException e) {
            problem = "cannot be read: " + e.getMessage();
        }
        if (problem != null) {
            problem = "The settings file " + path + " (WARREN_CONFIG) " + problem + ".";
        }
    }

    private void load(Path path) throws IOException {
        if (Files.size(path) > MOST_BYTES) {
            throw new IOException("it is larger than 1 MiB");
        }
        String text = Files.readString(path).replaceFirst("^\uFEFF", "");
        new Properties() {
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                String given = value.toString().strip();
                String earlier = values.put(key.toString(), given);
                if (earlier != null && !earlier.equals(given)) {
                    problem = "sets " + key + " twice, to different values";
                }
                return earlier;
            }
        }.load(new StringReader(text));
    }

    void check() {
        if (problem != null) {
            throw new SettingException(problem);
        }
    }

    @Override
    public Set<String> getPropertyNames() {
        return Collections.unmodifiableSet(values.keySet());
    }

    @Override
    public @Nullable String getValue(String key) {
        return values.get(key);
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
