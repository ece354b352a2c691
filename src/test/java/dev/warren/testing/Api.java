package dev.warren.testing;

import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Warren's HTTP API, as one user sees it. */
public record Api(String base, String user, String password) {
    public static final String PASSWORD = "test-pässword";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Answer(int status, byte[] bytes, java.net.http.HttpHeaders headers) {
        public String text() {
            return new String(bytes, UTF_8);
        }

        public JsonObject json() {
            return JsonText.parse(text()).asJsonObject();
        }

        public List<JsonObject> items() {
            return json().getJsonArray("items").getValuesAs(JsonObject.class);
        }

        /** The cookies that it sets, as a browser sends them back. */
        public String cookies() {
            return headers.allValues("Set-Cookie").stream()
                    .filter(cookie -> !cookie.contains("Max-Age=0"))
                    .map(cookie -> cookie.split(";", 2)[0])
                    .collect(Collectors.joining("; "));
        }

        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        /** Fails, with the body, unless the status is that. */
        public Answer expect(int expected) {
            assertThat(status).as(() -> Texts.clip(text(), 2000)).isEqualTo(expected);
            return this;
        }

        /** Fails unless it is that problem, and returns its detail. */
        public String problem(int expected, String word) {
            expect(expected);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            assertThat(json().getString("type")).endsWith(word);
            return json().getString("detail");
        }
    }

    public static Api at(int port) {
        return new Api("http://127.0.0.1:" + port, "admin", PASSWORD);
    }

    /** With null, nobody is logged in. */
    public Api as(String other) {
        return new Api(base, other, password);
    }

    public Answer get(String path, String... headers) {
        return send("GET", path, HttpRequest.BodyPublishers.noBody(), headers);
    }

    public Answer delete(String path) {
        return send("DELETE", path, HttpRequest.BodyPublishers.noBody());
    }

    public Answer post(String path, String body, String... headers) {
        return post(path, body.getBytes(UTF_8), headers);
    }

    public Answer post(String path, byte[] body, String... headers) {
        return send("POST", path, HttpRequest.BodyPublishers.ofByteArray(body), headers);
    }

    /** Publishes, and expects 202. */
    public void publish(String queue, String id, String body, String... headers) {
        post(
                        "/api/queues/" + encode(queue) + "/messages",
                        body,
                        Stream.concat(Stream.of("Idempotency-Key", id), Stream.of(headers))
                                .toArray(String[]::new))
                .expect(202);
    }

    public JsonObject queue(String queue) {
        return get("/api/queues/" + encode(queue)).expect(200).json();
    }

    public JsonObject message(String queue, String id) {
        return get("/api/queues/" + encode(queue) + "/messages?id=" + encode(id))
                .expect(200)
                .json();
    }

    public void awaitState(String queue, String id, String state) {
        eventually(
                () -> assertThat(message(queue, id).getString("state")).as(id).isEqualTo(state));
    }

    public List<JsonObject> deadLetters(String queue) {
        return get("/api/dead-letters?queue=" + encode(queue)).expect(200).items();
    }

    /** Waits for the open dead letter with that message id. */
    public JsonObject awaitDeadLetter(String queue, String id) {
        return Waiting.patiently()
                .until(
                        () -> deadLetters(queue).stream()
                                .filter(letter -> letter.getString("messageId").equals(id))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Headers are given as name, value, name, value. */
    public Answer send(String method, String path, HttpRequest.BodyPublisher body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(Duration.ofSeconds(90))
                .method(method, body);
        if (user != null) {
            request.header("Authorization", authorization());
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            HttpResponse<byte[]> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            return new Answer(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public String authorization() {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
