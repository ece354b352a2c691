package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import dev.warren.testing.Api;
import dev.warren.testing.TestRequester;
import dev.warren.testing.Waiting;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Reactive Messaging connector, through the probes. */
abstract class ChannelCases {
    private final Api shop = servers.shopApi();
    private final Api console = servers.stock.api();

    @Test
    void aMethodRunsOnTheWorkersThreadInItsTransaction() {
        handled("payload", "same-thread", "fine");
        servers.broker.publish("payload", "same-thread", "fine");
        handled("payload", "same-thread-2", "fine");

        assertThat(servers.notes("same-thread"))
                .containsExactly("attempt 1, on worker true, in transaction true, call 1");
        assertThat(servers.notes("same-thread-2")).isEqualTo(servers.notes("same-thread"));
    }

    @Test
    void aCheckedExceptionIsRolledBackRetriedAndNotLogged() {
        handled("payload", "checked", "throw once");

        assertThat(servers.notes("checked")).singleElement().asString().startsWith("attempt 2");
        assertThat(servers.shop.log()).doesNotContain("quoting throw once");
    }

    @ParameterizedTest
    @CsvSource({
        "payload, roll back, exhausted, marked for rollback",
        "payload, permanent, permanent, no retry can help",
        "message, nack, exhausted, nacked",
        "message, forget, exhausted, neither acked nor nacked",
        "message, fail stage, exhausted, failed stage",
        "message, ack and throw, exhausted, thrown after ack",
        "message, ack and roll back, exhausted, marked for rollback",
        "bulk, not a number, permanent, not JSON"
    })
    void aFailureLeavesNothingBehindAndTheChannelLives(String queue, String body, String reason, String error) {
        servers.broker.publish(queue, body, body);

        JsonObject letter = console.awaitDeadLetter(queue, body);
        assertThat(letter.getString("reason")).isEqualTo(reason);
        assertThat(letter.getString("error")).contains(error);
        assertThat(servers.notes(body)).isEmpty();
        handled(queue, "after " + body, "-1");
    }

    @Test
    void withWorkersAMessagePassesOneThatIsStillRunning() {
        servers.broker.publish("side-by-side", "slow", "wait");

        handled("side-by-side", "quick", "go");

        shop.post("/api/probe/gates/side-by-side", "");
        console.awaitState("side-by-side", "slow", "processed");
    }

    @Test
    void withGroupCommitMessagesShareTransactionsAndABadOneFailsAlone() {
        console.post(
                        "/api/queues/grouped/batches?pack=true",
                        IntStream.range(0, 100)
                                .mapToObj(i -> "{\"id\":\"g" + i + "\",\"body\":" + (i == 50 ? -1 : i) + "}")
                                .collect(Collectors.joining("\n")))
                .expect(202);

        console.awaitDeadLetter("grouped", "g50");
        console.awaitState("grouped", "g99", "processed");
        assertThat(servers.notes("grouped")).hasSize(99);
        assertThat(Set.copyOf(servers.notes("grouped"))).hasSizeLessThan(30);
    }

    @Test
    void whatAProcessorSendsToAReplyChannelIsTheReply() {
        TestRequester requester = TestRequester.on(servers.broker);
        requester.ask("salutes", "greeting", "Ann");

        assertThat(requester.next("value")).isEqualTo("Hello, Ann");
    }

    @Test
    void anAckFromAnotherThreadIsWaitedFor() {
        handled("message", "later", "ack later");

        assertThat(servers.notes("later")).hasSize(1);
    }

    @Test
    void aProcessorsResultLeavesOnlyWithItsCommit() {
        List<String> failing = List.of("throw", "roll back", "invalid");
        failing.forEach(body -> servers.broker.publish("chain", "chain " + body, body));
        handled("chain", "chain skip", "skip");
        handled("chain", "chain good", "good");

        for (String body : failing) {
            console.awaitDeadLetter("chain", "chain " + body);
            assertThat(servers.notes("chain " + body)).isEmpty();
        }
        GetResponse result = Waiting.patiently().until(() -> servers.broker.take("chain-out"), Objects::nonNull);
        assertThat(result.getBody()).asString(UTF_8).isEqualTo("good!");
        assertThat(result.getProps().getMessageId()).isEqualTo("out-good");
        assertThat(servers.broker.take("chain-out")).isNull();
    }

    @Test
    void anEmitterUsesTheOutboxInATransactionAndAConfirmOutsideOne() {
        assertThat(emit("/rollback", "undone")).isEqualTo("acked null");
        assertThat(emit("", "direct")).isEqualTo("acked null");
        assertThat(servers.takeText("emitted")).isEqualTo("direct");

        assertThat(emit("?queue=nowhere", "lost")).isEqualTo("unroutable");
        assertThat(emit("/commit?queue=warren.dead", "refused")).isEqualTo("reserved, rolled back");
        assertThat(servers.notes("refused")).isEmpty();

        assertThat(emit("/commit", "kept")).isEqualTo("acked null");
        until(() -> servers.broker.ready("emitted") > 0);
        assertThat(servers.takeText("emitted")).isEqualTo("kept");
        assertThat(servers.broker.take("emitted")).isNull();
    }

    @Test
    void whatIsSentBeforeWarrenHasStartedArrivesInOrder() {
        until(() -> servers.broker.ready("early") == 2 && servers.broker.ready("streamed") == 3);

        assertThat(Stream.of("early", "early", "streamed", "streamed", "streamed")
                        .map(servers::takeText))
                .containsExactly("first", "second", "a", "b", "c");
    }

    @Test
    void aMethodThatNeverReturnsShowsAndCostsLaterMessagesNoAttempt() {
        servers.broker.publish("stuck", "hung", "hang");
        servers.broker.publish("stuck", "behind", "fine");

        eventually(
                () -> assertThat(console.queue("stuck").getString("cause", "")).contains("ignored its timeout"));
        assertThat(console.queue("stuck").getString("state")).isEqualTo("waiting");
        shop.post("/api/probe/gates/stuck", "");

        console.awaitState("stuck", "behind", "processed");
        assertThat(servers.notes("behind")).containsExactly("attempt 1");
        assertThat(console.awaitDeadLetter("stuck", "hung").getString("error")).contains("timeout");
        assertThat(servers.notes("hung")).isEmpty();
    }

    @Test
    void aStreamThatFailsTakesLivenessDown() {
        assertThat(shop.get("/health/live").expect(200).text()).contains("warren-channels");
        shop.post("/api/probe/gates/stream", "");

        eventually(() -> assertThat(shop.get("/health/live").expect(503).text()).contains("streamed"));
        assertThat(servers.shop.log()).contains("The stream into the channel streamed failed");
    }

    private void handled(String queue, String id, String body) {
        servers.broker.publish(queue, id, body);
        console.awaitState(queue, id, "processed");
    }

    private String emit(String how, String text) {
        return shop.post("/api/probe/emit" + how, text).expect(200).text();
    }
}
