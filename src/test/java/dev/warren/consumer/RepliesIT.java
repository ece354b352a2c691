package dev.warren.consumer;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Shared.SERVER;
import static dev.warren.testing.Shared.awaitIdle;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.Envelope;
import dev.warren.message.Pack;
import dev.warren.testing.TestRequester;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each requester hears of the one outcome of its request, whichever way the message takes. */
class RepliesIT {
    private final TestRequester first = TestRequester.on(BROKER);
    private final TestRequester second = TestRequester.on(BROKER);
    private final String id = id("request");

    @ParameterizedTest
    @ValueSource(strings = {"script", "script-group", "script-ordered"})
    void aRepeatGetsTheStoredReplyAtItsOwnAddress(String queue) {
        first.send(queue, first.properties(id).headers(Map.of("warren-key", id)), steps("reply+throw", "reply"));
        String reply = first.next("value");
        second.send(queue, second.properties(id).headers(Map.of("warren-key", id)), steps("reply+throw", "reply"));

        assertThat(second.next("value")).isEqualTo(reply).contains(id);
        assertThat(SCRIPT.calls(id)).isEqualTo(2);
        assertThat(SCRIPT.effects(id)).isEqualTo(1);
        assertThat(first.waiting()).isZero();
    }

    @Test
    void aReplyIsStoredThoughTheFirstMessageAskedForNone() {
        BROKER.publish("script", id, steps("reply"));
        SCRIPT.awaitEffect(id);
        first.ask("script", id, steps("reply"));
        first.ask("script", id, steps("reply"));

        Envelope reply = first.next();
        assertThat(reply.properties().getContentType()).isEqualTo("application/json");
        assertThat(first.next().properties().getMessageId())
                .isEqualTo(reply.properties().getMessageId());
        assertThat(SCRIPT.calls(id)).isEqualTo(1);
    }

    @Test
    void aRepeatThatComesBetweenTwoAttemptsIsAnsweredWithTheFirst() {
        first.ask("script-other", id, steps("throw", "reply"));
        API.awaitState("script-other", id, "retrying");
        second.ask("script-other", id, steps("throw", "reply"));
        awaitIdle("script-other");
        assertThat(first.waiting() + second.waiting()).isZero();

        DATABASE.execute("update warren.held set due_at = now() where message_key = ?", id.getBytes(UTF_8));

        assertThat(second.next("value")).isEqualTo(first.next("value"));
        assertThat(SCRIPT.calls(id)).isEqualTo(2);
    }

    @Test
    void aDeadLetterTellsItsRequesterOnceAndARepeatAndItsReplayAnswers() {
        first.ask("script", id, steps("permanent", "reply"));
        Envelope failure = first.next();
        String deadLetter = API.awaitDeadLetter("script", id).getString("id");
        assertThat(failure.text()).isEqualTo("hopeless " + id);
        assertThat(failure.header("warren-dead-letter-id")).isEqualTo(deadLetter);
        second.ask("script", id, steps("permanent", "reply"));
        assertThat(second.next("failed")).isEqualTo(failure.text());
        awaitIdle("script");

        API.post("/api/dead-letters/" + deadLetter + "/replay", "").expect(200);

        String reply = first.next("value");
        second.ask("script", id, steps("permanent", "reply"));
        assertThat(second.next("value")).isEqualTo(reply);
    }

    @Test
    void aConflictFailsAndItsReplayHasAReplyOfItsOwn() {
        first.ask("script", id, steps("reply"));
        String original = first.next("value");
        second.ask("script", id, steps("ok+reply"));
        assertThat(second.next("failed")).contains("another body");

        API.post("/api/dead-letters/" + API.awaitDeadLetter("script", id).getString("id") + "/replay", "")
                .expect(200);

        String replayed = second.next("value");
        second.ask("script", id, steps("ok+reply"));
        first.ask("script", id, steps("reply"));
        assertThat(second.next("value")).isEqualTo(replayed).isNotEqualTo(original);
        assertThat(first.next("value")).isEqualTo(original);
    }

    @Test
    void aRequestThatExpiresInTheBrokerFails() throws Exception {
        whilePaused("script-other", () -> {
            first.send("script-other", first.properties(id).expiration("1"), steps("reply"));
            return assertThat(first.next("failed")).contains("expired");
        });
    }

    @Test
    void aReplyThatCannotBeEncodedUndoesTheWork() {
        first.ask("script", id, steps("bad-reply"));

        assertThat(first.next("failed")).contains("The reply cannot be sent");
        assertThat(SCRIPT.effects(id)).isZero();
    }

    @Test
    void eachMemberOfAPackIsAnsweredThoughOneRollsItsGroupBack() {
        List<Pack.Member> members = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            members.add(new Pack.Member(
                    id + i, "", steps(i == 3 ? "permanent" : "reply").getBytes(UTF_8)));
        }
        Envelope pack = Pack.of(
                new Envelope("", "", first.properties(id).correlationId(null).build(), new byte[0]), members);
        BROKER.publish("", "script-group", pack.properties(), pack.body());

        List<String> replies = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            Envelope reply = first.next();
            assertThat(reply.text()).contains(reply.properties().getCorrelationId());
            replies.add(reply.properties().getCorrelationId().replace(id, "") + reply.header("warren-reply"));
        }
        assertThat(replies).containsExactlyInAnyOrder("0value", "1value", "2value", "3failed", "4value");
    }

    @Test
    void aReplyIsEncodedBeforeTheNextMessageOfItsGroupRuns() {
        Envelope pack = Pack.of(
                new Envelope("", "", first.properties(id).type("Price").build(), new byte[0]),
                Stream.of(1, 2, 3)
                        .map(i -> new Pack.Member(id + i, "", ("{\"cents\":" + i + "}").getBytes(UTF_8)))
                        .toList());
        BROKER.publish("", "till", pack.properties(), pack.body());

        assertThat(List.of(first.next("value"), first.next("value"), first.next("value")))
                .containsExactly("[1]", "[1,2]", "[1,2,3]");
    }

    @Test
    void aHandlerThatReturnsNothingAnswersOnlyThoseWhoWaitForThat() {
        first.ask("script", id, "{}");
        SCRIPT.awaitEffect(id);
        second.send("script", second.properties(id).headers(Map.of("warren-wait", "1")), "{}");

        assertThat(second.next("none")).isEmpty();
        assertThat(first.waiting()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"no-such-queue", "warren.dead", "amq.rabbitmq.reply-to.not.valid", "amq.rabbitmq.reply-to"})
    void aReplyWhoseRequesterHasGoneIsCountedAndDropped(String address) throws Exception {
        double before = dropped();
        whilePaused(
                "script",
                () -> BROKER.with(channel -> {
                    channel.basicConsume("amq.rabbitmq.reply-to", true, (tag, reply) -> {}, tag -> {});
                    channel.confirmSelect();
                    channel.basicPublish(
                            "",
                            "script",
                            first.properties(id).replyTo(address).build(),
                            steps("reply").getBytes(UTF_8));
                    return channel.waitForConfirms();
                }));

        until(() -> dropped() == before + 1);
        assertThat(SCRIPT.effects(id)).isEqualTo(1);
        assertThat(repliesInOutbox(address)).isZero();
        assertThat(SERVER.log()).doesNotContainPattern("warren-(consume|publish) .*INTERNAL_ERROR");
    }

    @Test
    void aRefusedReplyWaitsInTheOutboxUntilItsQueueIsGone() {
        double before = dropped();
        BROKER.with(channel -> channel.queueDeclare(
                id, false, true, false, Map.of("x-max-length", 0, "x-overflow", "reject-publish")));
        first.send("script", first.properties(id).replyTo(id), steps("reply"));
        until(() -> repliesInOutbox(id) == 1);

        // The broker confirms what reaches a queue while that is being deleted, so nothing is sent meanwhile.
        DATABASE.execute("update warren.held set due_at = now() + interval '1 h' where queue = ?", id);
        BROKER.with(channel -> channel.queueDelete(id));
        DATABASE.execute("update warren.held set due_at = now() where queue = ?", id);

        until(() -> repliesInOutbox(id) == 0);
        assertThat(dropped()).isEqualTo(before + 1);
    }

    private static long repliesInOutbox(String address) {
        return DATABASE.number("select count(*) from warren.held where queue = ?", address);
    }

    private static void whilePaused(String queue, Callable<?> action) throws Exception {
        API.post("/api/queues/" + queue + "/pause", "").expect(200);
        try {
            action.call();
        } finally {
            API.post("/api/queues/" + queue + "/resume", "").expect(200);
        }
    }

    private static double dropped() {
        return API.get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith("warren_replies_total") && line.contains("dropped"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }
}
