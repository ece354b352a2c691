package dev.warren.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** The places in which a person can write a setting, read by the implementation of MicroProfile Config in Liberty. */
final class Sources {
    static final String APPLICATION_FILE = "META-INF/microprofile-config.properties";

    private static final Map<String, List<String>> HANDLER_KEYS =
            Map.of("sql", List.of("sql", "optional"), "email", List.of("from"));

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>(Map.of("WARREN_BROKER_URI", "amqp://host"));
    private final Map<String, String> serverXml = new HashMap<>();
    private String settingsFile;

    Sources(Path folder) {
        this.folder = folder;
        serverXml.put("server.config.dir", folder.toString());
    }

    Sources settingsFile(String text) {
        return settingsFile(text.getBytes(UTF_8));
    }

    Sources settingsFile(byte[] bytes) {
        settingsFile = folder.resolve("warren.properties").toString();
        return file("warren.properties", bytes);
    }

    Sources file(String path, String text) {
        return file(path, text.getBytes(UTF_8));
    }

    Sources file(String path, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(path).getParent());
            Files.write(folder.resolve(path), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Sources env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** A system property is read in the same way. */
    Sources variable(String name, String value) {
        serverXml.put(name, value);
        return this;
    }

    /** As start-up does, for an application with Java handlers for these queues. */
    Settings read(String... javaQueues) {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
            SmallRyeConfigBuilder builder = builder();
            Path application = folder.resolve(APPLICATION_FILE);
            if (Files.exists(application)) {
                builder.withSources(
                        new PropertiesConfigSource(application.toUri().toURL()));
            }
            Settings settings = new SettingsReader(builder.build(), loader).settings();
            settings.refuseUnknownKeys(
                    Stream.of(javaQueues).map(settings::javaQueue).toList(), HANDLER_KEYS);
            // A handler reads its own keys at start-up too.
            settings.queues().forEach(queue -> queue.keys().text("sql"));
            return settings;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What a key after {@code warren.} is read as. */
    String value(String key) {
        return read().keys().text(key).orElse(null);
    }

    /** The statement of the only queue. */
    String statement() {
        return read().queues().get(0).keys().text("sql").orElseThrow();
    }

    Config config() {
        return builder().build();
    }

    private SmallRyeConfigBuilder builder() {
        return new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(
                        new PropertiesConfigSource(serverXml, "server.xml", 500),
                        new EnvConfigSource(environment, 300) {},
                        new SettingsFile(settingsFile));
    }
}
