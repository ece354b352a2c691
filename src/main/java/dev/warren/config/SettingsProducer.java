package dev.warren.config;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.NoSuchElementException;
import java.util.Set;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/** Reads {@link Settings} from MicroProfile Config. */
@Dependent
class SettingsProducer {
    @Produces
    @Singleton
    Settings settings() {
        Config config = ConfigProvider.getConfig();
        Set<String> names = new HashSet<>();
        Set<String> fileKeys = new HashSet<>();
        for (ConfigSource source : config.getConfigSources()) {
            if (source instanceof SettingsFile file) {
                file.check();
                fileKeys.addAll(file.getPropertyNames());
            }
            // The environment's source also lists each variable in a guessed, dotted spelling, which is no queue's.
            names.addAll(source.getName().startsWith("Env") ? System.getenv().keySet() : source.getPropertyNames());
        }
        return Settings.read(names, key -> value(config, key), fileKeys);
    }

    private static @Nullable String value(Config config, String key) {
        try {
            ConfigValue value = config.getConfigValue(key);
            if (value.getValue() != null
                    || value.getRawValue() == null
                    || value.getRawValue().isEmpty()) {
                return value.getValue();
            }
        } catch (NoSuchElementException | IllegalArgumentException e) {
            throw unresolved(key);
        }
        throw unresolved(key);
    }

    private static SettingException unresolved(String key) {
        return new SettingException(key + " has a ${...} that names no setting or environment variable.");
    }
}
