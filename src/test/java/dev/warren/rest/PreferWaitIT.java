package dev.warren.rest;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Shared.SERVER;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.OutboundMessage;
import dev.warren.ReplyException.Reason;
import dev.warren.client.WarrenClient;
import dev.warren.testing.Api;
import dev.warren.testing.Shared;
import dev.warren.testing.app.Prices.Price;
import dev.warren.testing.app.Prices.PriceQuery;
import java.io.Closeable;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.eclipse.microprofile.rest.client.RestClientBuilder;
import org.junit.jupiter.api.Test;

/** A publish with {@code Prefer: wait}. */
class PreferWaitIT {
    private final String id = id("wait");

    @Test
    void theAnswerIsTheReplyAndARepeatGetsItAgain() {
        Api.Answer answer =
                ask("script", id, steps("throw", "throw", "reply"), 600).expect(200);

        assertThat(answer.json().getString("id")).isEqualTo(id);
        assertThat(answer.header("Content-Type")).startsWith("application/json");
        assertThat(answer.header("Preference-Applied")).isEqualTo("wait=60");
        assertThat(ask("script", id, steps("throw", "throw", "reply"), 20)
                        .expect(200)
                        .text())
                .isEqualTo(answer.text());
        assertThat(SCRIPT.calls(id)).isEqualTo(3);
    }

    @Test
    void builtInHandlersAndVoidMethodsAnswer204() {
        for (int repeat = 0; repeat < 2; repeat++) {
            ask("script-ordered", id, "{}", 20).expect(204);
            ask("awaited", id, "{\"id\": \"awaited\"}", 20).expect(204);
            ask("hooks", id, "{}", 20).expect(204);
        }
    }

    @Test
    void aDeadLetterAnswers422EachTime() {
        for (int repeat = 0; repeat < 2; repeat++) {
            Api.Answer answer = ask("script", id, steps("permanent"), 20);

            assertThat(answer.problem(422, "failed")).isEqualTo("hopeless " + id);
            assertThat(answer.json().getString("id")).isEqualTo(id);
            assertThat(answer.json().get("deadLetterId"))
                    .isEqualTo(API.awaitDeadLetter("script", id).get("id"));
        }
    }

    @Test
    void anUnfinishedRequestAnswers202AndItsRepeatTheReply() {
        assertThat(ask("script", id, steps("gate+reply"), 1).expect(202).json().getString("id"))
                .isEqualTo(id);
        SCRIPT.open(id);

        ask("script", id, steps("gate+reply"), 20).expect(200);
        assertThat(SCRIPT.calls(id)).isEqualTo(1);
    }

    @Test
    void aRepeatGetsItsAnswerFromAPausedQueue() {
        String reply = ask("script", id, steps("reply"), 20).expect(200).text();
        API.post("/api/queues/script/pause", "").expect(200);
        try {
            assertThat(ask("script", id, steps("reply"), 1).expect(200).text()).isEqualTo(reply);
        } finally {
            API.post("/api/queues/script/resume", "").expect(200);
        }
    }

    @Test
    void aRefusalIsThatOfAnyPublish() {
        ask("no-such-queue", id, "{}", 20).problem(404, "unroutable");
        API.as("viewer")
                .post("/api/queues/script/messages", "{}", "Prefer", "wait=1")
                .expect(403);
    }

    /** They share a correlation id too, and each gets its own reply. */
    @Test
    void waitingRequestsHoldNoThread() throws Exception {
        List<CompletableFuture<Api.Answer>> answers;
        API.post("/api/queues/prices/pause", "").expect(200);
        try {
            answers = IntStream.range(0, 40)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> ask("prices", id + i, "{\"article\": \"" + i + "\"}", 60),
                            task -> new Thread(task).start()))
                    .toList();
            until(() -> Shared.BROKER.ready("prices") == 40);

            until(() -> !threadDump().contains(RequestResource.class.getName()));
            assertThat(answers).noneMatch(CompletableFuture::isDone);
        } finally {
            API.post("/api/queues/prices/resume", "").expect(200);
        }
        for (int i = 0; i < 40; i++) {
            assertThat(answers.get(i).get().expect(200).json().getString("article"))
                    .isEqualTo("" + i);
        }
    }

    @Test
    void theClientReturnsTheReplyOrSaysWhyThereIsNone() throws Exception {
        WarrenClient client = RestClientBuilder.newBuilder()
                .baseUri(URI.create(API.base()))
                .header("Authorization", API.as("publisher").authorization())
                .build(WarrenClient.class);
        try (Closeable unused = (Closeable) client) {
            OutboundMessage tea = OutboundMessage.toQueue("prices", new PriceQuery("thé"));
            assertThat(client.request(tea, Price.class, ofSeconds(20))).isEqualTo(new Price("thé", 1250));
            assertThat(client.request(OutboundMessage.toQueue("script", "{}"), Price.class, ofSeconds(20)))
                    .isNull();
            assertThatThrownBy(() -> client.request(tea, Integer.class, ofSeconds(20)))
                    .hasFieldOrPropertyWithValue("reason", Reason.UNREADABLE);
            assertThatThrownBy(() -> client.request(
                            OutboundMessage.toQueue("prices", new PriceQuery("")), Price.class, ofSeconds(20)))
                    .hasFieldOrPropertyWithValue("reason", Reason.FAILED)
                    .hasMessage("there is no such article");
            assertThatThrownBy(() -> client.request(tea.withId(id).withDelay(ofSeconds(3)), Price.class, ofSeconds(1)))
                    .extracting("reason", "id")
                    .containsExactly(Reason.NOT_FINISHED, id);
        }
    }

    private static Api.Answer ask(String queue, String id, String body, int seconds) {
        return API.post(
                "/api/queues/" + queue + "/messages",
                body,
                "Prefer",
                "wait=" + seconds,
                "Idempotency-Key",
                id,
                "Warren-Key",
                id,
                "Warren-Correlation-Id",
                "shared");
    }

    private static String threadDump() throws Exception {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process process = new ProcessBuilder(jcmd, Long.toString(SERVER.pid()), "Thread.print").start();
        String dump = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(dump).contains("warren-relay");
        return dump;
    }
}
