package dev.warren.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server that the launcher laid out, with the benchmark's queues. */
final class WarrenInstance {
    static final List<String> QUEUES = List.of(
            "sql",
            "jpa",
            "jpa-group",
            "jpa-types",
            "jpa-list",
            "event-publish",
            "event-send",
            "subscriber",
            "reply",
            "large",
            "email");

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final int port = Jvm.freePort();
    private final String name;
    private final Options options;
    private final int smtpPort;
    private @Nullable Jvm jvm;
    private int starts;

    WarrenInstance(String name, Options options, int smtpPort) {
        this.name = name;
        this.options = options;
        this.smtpPort = smtpPort;
    }

    boolean isRunning() {
        return jvm != null && jvm.isAlive();
    }

    /** Starts it unless it runs, and returns when it is ready. */
    Jvm running() throws Exception {
        if (!isRunning()) {
            jvm = new Jvm(command(), options.output().resolve(name + "-start-" + ++starts + ".log"));
            // Liberty says UP before the application has added its own check.
            jvm.await(name + " to be ready", () -> {
                HttpResponse<String> answer = send("GET", "/health/ready", "");
                return answer.statusCode() == 200 && answer.body().contains("warren-ready");
            });
        }
        return requireNonNull(jvm);
    }

    void stop() {
        if (jvm != null) {
            jvm.stop();
        }
    }

    /** For every instance. */
    void consume(String queue, boolean on) throws Exception {
        call("POST", "/api/queues/" + queue + (on ? "/resume" : "/pause"), "");
    }

    String call(String method, String path, String json) throws Exception {
        HttpResponse<String> answer = send(method, path, json);
        if (answer.statusCode() / 100 != 2) {
            throw new IllegalStateException(method + " " + path + " gave " + answer.statusCode() + " " + answer.body());
        }
        return answer.body();
    }

    private HttpResponse<String> send(String method, String path, String json) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .header("Authorization", HttpLoad.basic("admin:" + System.getenv("WARREN_ADMIN_PASSWORD")))
                        .header("Content-Type", "application/json")
                        .timeout(Duration.ofMinutes(2))
                        .method(method, HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private ProcessBuilder command() throws IOException {
        Path settings = Files.writeString(
                Options.SCRATCH.resolve(name + ".properties"),
                Files.readString(Options.ROOT.resolve("src/bench/warren.properties"))
                        + String.join("\n", options.settings));
        ProcessBuilder command =
                new ProcessBuilder(System.getProperty("bench.liberty") + "/bin/server", "run", "warren");
        command.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "JVM_ARGS", String.join(" ", options.jvmFlags) + (options.profile() ? Profiler.JVM_FLAGS : ""),
                        "WLP_OUTPUT_DIR", Options.SCRATCH.resolve(name).toString(),
                        "LOG_DIR", options.output().resolve(name).toString(),
                        "WARREN_CONFIG", settings.toString(),
                        "WARREN_HTTP_PORT", Integer.toString(port),
                        "WARREN_SMTP_HOST", "127.0.0.1",
                        "WARREN_SMTP_PORT", Integer.toString(smtpPort),
                        "WARREN_SMTP_TLS", "none"));
        return command;
    }
}
