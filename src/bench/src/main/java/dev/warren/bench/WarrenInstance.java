package dev.warren.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A process of the server that the launcher laid out. */
final class WarrenInstance {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final int port = Jvm.freePort();
    private final String name;
    private final Options options;
    private final WarrenApplication application;
    private @Nullable Jvm jvm;
    private int starts;

    WarrenInstance(String name, Options options, WarrenApplication application) {
        this.name = name;
        this.options = options;
        this.application = application;
    }

    boolean isRunning() {
        return jvm != null && jvm.isAlive();
    }

    /** Starts it unless it runs. */
    Jvm launch() throws IOException {
        if (!isRunning()) {
            jvm = new Jvm(command(), options.output().resolve(name + "-start-" + ++starts + ".log"));
        }
        return requireNonNull(jvm);
    }

    /** Starts it unless it runs, and returns when it is ready. */
    Jvm ready() throws Exception {
        Jvm running = launch();
        // Liberty says UP before the application has added its own check.
        running.await(name + " to be ready", () -> {
            HttpResponse<String> answer =
                    HTTP.send(request("GET", "/health/ready", ""), HttpResponse.BodyHandlers.ofString());
            return answer.statusCode() == 200 && answer.body().contains("warren-ready");
        });
        return running;
    }

    /** Resumes or pauses the queues together, for every instance. */
    void consume(List<String> queues, boolean on) {
        queues.stream()
                .map(queue -> callAsync("POST", "/api/queues/" + queue + (on ? "/resume" : "/pause"), ""))
                .toList()
                .forEach(CompletableFuture::join);
    }

    void resumeAll() {
        List<String> all = JsonMapper.shared()
                .readTree(call("GET", "/api/queues", ""))
                .get("items")
                .valueStream()
                .map(queue -> queue.get("name").asString())
                .toList();
        all.forEach(queue -> consume(List.of(queue), true));
    }

    String call(String method, String path, String json) {
        return callAsync(method, path, json).join();
    }

    private CompletableFuture<String> callAsync(String method, String path, String json) {
        return HTTP.sendAsync(request(method, path, json), HttpResponse.BodyHandlers.ofString())
                .thenApply(answer -> {
                    if (answer.statusCode() / 100 != 2) {
                        throw new IllegalStateException(
                                method + " " + path + " got " + answer.statusCode() + " " + answer.body());
                    }
                    return answer.body();
                });
    }

    private HttpRequest request(String method, String path, String json) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Authorization", HttpLoad.basic("admin:" + System.getenv("WARREN_ADMIN_PASSWORD")))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(2))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .build();
    }

    private ProcessBuilder command() {
        ProcessBuilder command =
                new ProcessBuilder(Options.SERVER.resolve("wlp/bin/server").toString(), "run", "warren");
        command.environment().putAll(application.environment());
        command.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "JVM_ARGS", String.join(" ", options.jvmFlags()),
                        "WLP_OUTPUT_DIR", Options.SCRATCH.resolve(name).toString(),
                        "LOG_DIR", options.output().resolve(name).toString(),
                        "WARREN_HTTP_PORT", Integer.toString(port)));
        return command;
    }
}
