package dev.warren.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One Warren instance: the stock Liberty server in a process of its own. Its files and log stay in target/servers. */
public final class WarrenServer implements AutoCloseable {
    public static final Path LIBERTY = Path.of("target/liberty/wlp").toAbsolutePath();

    /** Tests are short, so a quick start counts for more than a fast steady state. */
    public static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m -Xmn128m"
            + " -XX:MetaspaceSize=256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

    private final Path home;
    private final Map<String, String> environment = new HashMap<>();
    private final int port = freePort();
    private Process process;

    /** Lays the server out, with the stock WAR and no queues. */
    public WarrenServer(String name, TestBroker broker, TestDatabase database) {
        // With a space, which class loaders and scripts are apt to trip over.
        home = Path.of("target/servers", name + " " + port).toAbsolutePath();
        layOut(directory());
        war(Wars.STOCK);
        settings("");
        environment.putAll(Map.of(
                "WLP_USER_DIR", home.toString(),
                "JVM_ARGS", QUICK_JVM,
                "WARREN_CONFIG", home.resolve("warren.properties").toString(),
                "WARREN_HTTP_PORT", Integer.toString(port),
                "WARREN_BROKER_URI", broker.uri(),
                "WARREN_DB_URL", database.url(),
                "WARREN_DB_USER", database.user(),
                "WARREN_DB_PASSWORD", database.password()));
        // With no password Liberty spends no time on making a certificate.
        environment.put("WARREN_HTTPS_KEYSTORE_PASSWORD", "");
        Stream.of("ADMIN", "VIEWER", "PUBLISHER")
                .forEach(user -> environment.put("WARREN_" + user + "_PASSWORD", Api.PASSWORD));
    }

    /** Takes effect at the next start, like the other setters. */
    public WarrenServer settings(String properties) {
        return file(home.resolve("warren.properties"), properties);
    }

    /** A null value removes the variable. */
    public WarrenServer env(String name, String value) {
        environment.compute(name, (same, old) -> value);
        return this;
    }

    public WarrenServer war(Path war) {
        copy(war, directory().resolve("apps/warren.war"));
        return this;
    }

    /** Adds to the server's configuration. */
    public WarrenServer dropIn(String name, String xml) {
        return file(directory().resolve("configDropins/overrides/" + name), xml);
    }

    public Path directory() {
        return home.resolve("servers/warren");
    }

    public int port() {
        return port;
    }

    public Api api() {
        return Api.at(port);
    }

    public WarrenServer start() {
        return launch().awaitReady();
    }

    /** Starts the process, and does not wait for it. */
    public WarrenServer launch() {
        ProcessBuilder builder = new ProcessBuilder(
                        LIBERTY.resolve("bin/server").toString(), "run", "warren")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        home.resolve("console.log").toFile()));
        builder.environment().keySet().removeIf(name -> name.startsWith("WARREN_"));
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return this;
    }

    public WarrenServer awaitReady() {
        Waiting.patiently()
                .atMost(Duration.ofMinutes(4))
                .pollInterval(Duration.ofMillis(250))
                .failFast(() -> assertThat(isAlive() && !console().matches("(?s).*CWWKZ00(02E|12I).*"))
                        .as(this::console)
                        .isTrue())
                .ignoreException(UncheckedIOException.class)
                .until(() -> {
                    Api.Answer ready = api().as(null).get("/health/ready");
                    return ready.status() == 200 && ready.text().contains("warren-ready");
                });
        return this;
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    /** The JVM's: the start script replaces itself with it. */
    public long pid() {
        return process.pid();
    }

    /** Sends a signal, such as TERM, STOP or CONT, and does not wait. */
    public void signal(String name) {
        try {
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int awaitExit() {
        return process.onExit().orTimeout(4, TimeUnit.MINUTES).join().exitValue();
    }

    /** SIGTERM. */
    public void stop() {
        process.destroy();
        awaitExit();
    }

    /** Liberty's {@code server stop}. */
    public void stopByCommand() {
        ProcessBuilder command = new ProcessBuilder(
                        LIBERTY.resolve("bin/server").toString(), "stop", "warren")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().putAll(environment);
        try {
            command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        awaitExit();
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** What all its runs have printed. */
    public String console() {
        return read(home.resolve("console.log"));
    }

    /** This run's messages.log. */
    public String log() {
        return read(directory().resolve("logs/messages.log"));
    }

    @Override
    public void close() {
        if (isAlive()) {
            kill();
        }
    }

    /** Below the range that the system gives to outgoing connections, so that none takes it during a restart. */
    public static int freePort() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(
                    ThreadLocalRandom.current().nextInt(20_000, 32_000), 1, InetAddress.getLoopbackAddress())) {
                if (PORTS_GIVEN.add(socket.getLocalPort())) {
                    return socket.getLocalPort();
                }
            } catch (IOException taken) {
                // Try another.
            }
        }
    }

    /** Copies the stock configuration and the JDBC driver there. */
    public static void layOut(Path server) {
        Path configuration = Path.of("liberty");
        try (Stream<Path> files = Files.walk(configuration)) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> copy(file, server.resolve(configuration.relativize(file))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        copy(LIBERTY.resolve("usr/servers/warren/jdbc/postgresql.jar"), server.resolve("jdbc/postgresql.jar"));
    }

    private WarrenServer file(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void copy(Path from, Path to) {
        try {
            Files.createDirectories(to.getParent());
            Files.copy(from, to, java.nio.file.StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
