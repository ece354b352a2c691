package dev.warren.container;

import static dev.warren.container.ContainerFixture.API;
import static dev.warren.container.ContainerFixture.BROKER;
import static dev.warren.container.ContainerFixture.DATABASE;
import static dev.warren.container.ContainerFixture.REPLIES;
import static dev.warren.container.ContainerFixture.SCRIPT;
import static dev.warren.container.ContainerFixture.TO_DATABASE;
import static dev.warren.container.Replies.ACK;
import static dev.warren.container.Replies.CLOSE;
import static dev.warren.container.Replies.REJECT;
import static dev.warren.container.Replies.REQUEUE;
import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Waiting;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.app.Scripted;
import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way in which a transaction can end, and what the broker is then told, as seen on the wire. */
@ExtendWith({ServerLayoutExtension.class, ArquillianExtension.class})
class SettlementIT {
    @Deployment(testable = false)
    static WebArchive warren() {
        return Wars.archiveWith(Scripted.class);
    }

    @BeforeEach
    void awaitAnIdleWarren() {
        Waiting.patiently().ignoreExceptions().untilAsserted(() -> {
            for (String queue : List.of("script", "script-group", "script-other")) {
                JsonObject status = API.queue(queue);
                assertThat(status.getString("state")).isEqualTo("running");
                assertThat(status.getInt("consumers")).isPositive();
                assertThat(status.getInt("unacked")).isZero();
            }
        });
        REPLIES.clear();
    }

    @Test
    void aCommitIsAckedAndNotBefore() {
        String id = id("commit");
        API.publish("script", id, steps("jpa+gate"));
        SCRIPT.awaitCalls(id, 1);
        assertThat(replies("script")).isEmpty();

        SCRIPT.open(id);

        awaitReplies("script", ACK);
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(DATABASE.number("select count(*) from note where id = ?", id))
                .isOne();
        assertThat(API.message("script", id).getString("state")).isEqualTo("processed");
    }

    @Test
    void aMessageWithNoIdNeverWaitsToShareAnAck() {
        String first = id("first");
        String last = id("last");
        BROKER.publish("script", first, steps("gate"));
        for (int i = 0; i < 5; i++) {
            BROKER.publish("script", null, "{}");
        }
        BROKER.publish("script", last, steps("gate"));
        SCRIPT.open(first);

        SCRIPT.awaitCalls(last, 1);

        until(() -> replies("script").size() >= 5);
        SCRIPT.open(last);
        SCRIPT.awaitEffect(last);
    }

    @Test
    void aSharedAckCoversNoFailureAndLeavesNothingUnacked() {
        String run = id("run");
        BROKER.publish("script", run, steps("gate"));
        for (int i = 0; i < 15; i++) {
            BROKER.publish("script", run + "-" + i, i == 7 ? steps("permanent") : "{}");
        }
        SCRIPT.open(run);

        SCRIPT.awaitEffect(run + "-14");

        soleDeadLetter(run + "-7");
        until(() -> API.queue("script").getInt("unacked") == 0);
        assertThat(replies("script")).containsOnlyOnce(REJECT).endsWith(ACK);
        assertThat(DATABASE.number("select count(*) from effect where starts_with(id, ?)", run))
                .isEqualTo(15);
    }

    @Test
    void aKnownIdWithTheSameBodyIsAckedUnrun() {
        String id = id("repeat");
        API.publish("script", id, steps("ok"));
        API.publish("script", id, steps("ok"));

        awaitReplies("script", ACK, ACK);
        assertThat(SCRIPT.calls(id)).isOne();
    }

    @Test
    void aRollbackOnTheFirstDeliveryIsRequeued() {
        String id = id("requeue");
        API.publish("script", id, steps("throw", "ok"));

        awaitReplies("script", REQUEUE, ACK);
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(DATABASE.column("select attempt from call where id = ? order by seq", id))
                .containsExactly(1, 2);
    }

    @Test
    void aRollbackWithAttemptsLeftIsStoredAndThenAcked() {
        String id = id("later");
        API.publish("script-group", id, steps("throw", "ok"));

        awaitReplies("script-group", ACK);
        assertThat(API.message("script-group", id).getString("state")).isEqualTo("retrying");
        assertThat(SCRIPT.effects(id)).isZero();
        assertThat(DATABASE.number(
                        "select extract(epoch from due_at - created_at) from warren.held where message_id = ?",
                        id.getBytes(UTF_8)))
                .isBetween(3600L, 4320L);

        API.post("/api/queues/script-group/retry-now", "");

        awaitReplies("script-group", ACK, ACK);
        assertThat(SCRIPT.effects(id)).isOne();
    }

    @Test
    void aPermanentFailureIsStoredAndThenRejected() {
        String id = id("permanent");
        API.publish("script", id, steps("permanent"));

        awaitReplies("script", REJECT);
        assertThat(soleDeadLetter(id).getString("reason")).isEqualTo("permanent");
        assertThat(SCRIPT.effects(id)).isZero();
    }

    @Test
    void theLastAttemptIsRejectedWithEveryErrorKept() {
        String id = id("exhausted");
        API.publish("script", id, steps("throw", "checked", "error"));

        awaitReplies("script", REQUEUE, ACK, REJECT);
        JsonObject letter = soleDeadLetter(id);
        assertThat(letter.getString("reason")).isEqualTo("exhausted");
        assertThat(letter.getInt("attemptCount")).isEqualTo(3);
        assertThat(errors("script", id))
                .containsExactly(
                        "java.lang.IllegalStateException: unchecked failure of " + id,
                        "java.io.IOException: checked failure of " + id,
                        "java.lang.AssertionError: error of " + id);
    }

    @Test
    void aKnownIdWithAnotherBodyIsRejectedAndRunsWhenReplayed() {
        String id = id("conflict");
        API.publish("script", id, steps("ok"));
        API.publish("script", id, steps("ok", "ok"));

        awaitReplies("script", ACK, REJECT);
        JsonObject letter = soleDeadLetter(id);
        assertThat(letter.getString("reason")).isEqualTo("conflict");
        assertThat(SCRIPT.effects(id)).isOne();
        long before = DATABASE.number("select count(*) from effect");

        API.post("/api/dead-letters/" + letter.getString("id") + "/replay", "");

        awaitReplies("script", ACK, REJECT, ACK);
        assertThat(DATABASE.number("select count(*) from effect")).isEqualTo(before + 1);
    }

    @Test
    void whileTheDatabaseIsDownADeliveryIsHeldAndThenGivenBackOnce() {
        String id = id("outage");
        TO_DATABASE.refuse();
        try {
            BROKER.publish("script", id, steps("ok"));

            eventually(() -> assertThat(REPLIES.of("script")).containsExactly(CLOSE));
            eventually(() -> assertThat(BROKER.ready("script")).isOne());
            assertThat(BROKER.consumers("script")).isZero();
            JsonObject status = API.queue("script");
            assertThat(status.getString("state")).isEqualTo("waiting");
            assertThat(status.getString("cause")).contains("database");
        } finally {
            TO_DATABASE.restore();
        }

        awaitReplies("script", ACK);
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(errors("script", id)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rollback-only  | marked for rollback
            swallow-nested | marked for rollback
            swallow-jpa    | marked for rollback
            swallow-sql    | caught an SQLException
            checked        | java.io.IOException
            error          | java.lang.AssertionError
            bad-flush      | not-null constraint
            deferred       | deferred_id_key
            """)
    void workThatDidNotCommitIsNeverAckedAsDone(String mistake, String error) {
        String id = id(mistake);
        API.publish("script", id, steps(mistake, "ok"));

        awaitReplies("script", REQUEUE, ACK);
        assertThat(SCRIPT.calls(id)).isEqualTo(2);
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(errors("script", id)).singleElement().asString().contains(error);
    }

    @Test
    void aCommitThatIsAlwaysRefusedEndsAsADeadLetter() {
        String id = id("veto");
        API.publish("script", id, steps("veto-commit"));

        awaitReplies("script", REQUEUE, ACK, REJECT);
        assertThat(SCRIPT.effects(id)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hang", "swallow-interrupt", "slow-sql"})
    void aHandlerPastItsTimeoutIsRolledBack(String slowness) {
        String id = id(slowness);
        API.publish("script-other", id, steps(slowness, "ok"));

        awaitReplies("script-other", ACK, ACK);
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(errors("script-other", id)).containsExactly("The handler did not finish within its timeout of 2s.");
    }

    @Test
    void aHandlerThatIgnoresItsTimeoutStopsNothingAndItsLateReturnRollsBack() {
        String id = id("deaf");
        API.publish("script-other", id, steps("deaf-gate", "ok"));

        API.awaitState("script-other", id, "processed");
        SCRIPT.open(id);

        until(() -> Files.readString(WarrenServer.LIBERTY.resolve(
                        "usr/servers/" + System.getProperty("arquillian.server.name") + "/logs/messages.log"))
                .contains("that ignored its timeout has returned"));
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(errors("script-other", id)).hasSize(1);
    }

    /** An idle worker renews its channel now and then. */
    private static List<String> replies(String queue) {
        return REPLIES.of(queue).stream().filter(reply -> !reply.equals(CLOSE)).toList();
    }

    private static void awaitReplies(String queue, String... expected) {
        until(() -> replies(queue).size() >= expected.length);
        assertThat(replies(queue)).containsExactly(expected);
    }

    /** Once the dead-letter consumer has seen the broker's copy, which must not make a second one. */
    private static JsonObject soleDeadLetter(String id) {
        until(() -> REPLIES.of("warren.dead").contains(ACK));
        List<JsonObject> letters = API.deadLetters("script").stream()
                .filter(letter -> letter.getString("messageId").equals(id))
                .toList();
        assertThat(letters).hasSize(1);
        assertThat(letters.get(0).getString("reason")).isNotEqualTo("rejected");
        return letters.get(0);
    }

    private static List<String> errors(String queue, String id) {
        return API.message(queue, id)
                .getJsonArray("attempts")
                .getValuesAs((JsonObject attempt) -> attempt.getString("error"));
    }
}
