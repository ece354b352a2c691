package dev.warren.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A RabbitMQ node, PostgreSQL or mail server of one test's own, to stop, misconfigure or starve. */
public final class PrivateService implements AutoCloseable {
    private static final String SCRIPT =
            Path.of("src/dev/service").toAbsolutePath().toString();

    private final String kind;
    private final Path directory;

    /**
     * Prepares a service, but does not start it.
     *
     * @param kind {@code rabbitmq}, {@code postgres} or {@code mail}
     * @param directory an empty one, such as JUnit's {@code @TempDir}
     * @param configuration lines to add to its configuration
     */
    public PrivateService(String kind, Path directory, String... configuration) {
        this.kind = kind;
        this.directory = directory;
        configure(configuration);
    }

    /** Replaces the added lines, from the next start on. */
    public void configure(String... configuration) {
        try {
            Files.write(Files.createDirectories(directory).resolve("extra.conf"), List.of(configuration));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns when it is ready. The options are the script's: {@code --no-wait}, or {@code --join} and a directory. */
    public void start(String... options) {
        run(List.of("start", kind, directory.toString()), options);
    }

    /** Keeps its data and ports for another start. */
    public void stop() {
        run(List.of("stop", kind, directory.toString()));
    }

    /** Runs rabbitmqctl, and returns what it printed. */
    public String ctl(String... arguments) {
        return run(List.of("ctl", directory.toString()), arguments);
    }

    public Path directory() {
        return directory;
    }

    /** One of the files in its directory, such as {@code pid} or {@code log}. */
    public String read(String file) {
        try {
            return Files.readString(directory.resolve(file), StandardCharsets.ISO_8859_1)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGKILL for its main process and all below it. */
    public void kill() {
        ProcessHandle.of(Long.parseLong(read("pid"))).ifPresent(main -> {
            List<ProcessHandle> children = main.descendants().toList();
            main.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        });
    }

    /** How to connect: a variable such as {@code WARREN_BROKER_URI} or {@code WARREN_DB_URL}. */
    public String setting(String name) {
        try (Stream<String> lines = Files.lines(directory.resolve("env"))) {
            return lines.filter(line -> line.startsWith(name + "="))
                    .findFirst()
                    .orElseThrow()
                    .substring(name.length() + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new virtual host on this RabbitMQ node. */
    public TestBroker newVirtualHost() {
        return new TestBroker(setting("WARREN_BROKER_URI"), setting("WARREN_BROKER_MANAGEMENT_URI"));
    }

    @Override
    public void close() {
        stop();
    }

    private String run(List<String> command, String... more) {
        List<String> words = new ArrayList<>(List.of(SCRIPT));
        words.addAll(command);
        words.addAll(List.of(more));
        try {
            // A pipe would stay open for as long as a server that inherited it.
            Path output = Files.createTempFile("warren-service", ".log");
            try {
                int status = new ProcessBuilder(words)
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start()
                        .waitFor();
                String printed = Files.readString(output);
                if (status != 0) {
                    throw new IllegalStateException(words + " ended with " + status + ": " + printed);
                }
                return printed;
            } finally {
                Files.delete(output);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
