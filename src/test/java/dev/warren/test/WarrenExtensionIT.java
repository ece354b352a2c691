package dev.warren.test;

import static dev.warren.OutboundMessage.toQueue;
import static dev.warren.testing.Script.id;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.PublishException;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.app.Reminders.Task;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The extension in a JVM of its own, beside the server. */
class WarrenExtensionIT {
    @RegisterExtension
    static final WarrenExtension warren = new WarrenExtension()
            .withSetting("warren.broker.uri", BROKER.uri())
            .withSetting("warren.db.url", DATABASE.url())
            .withSetting("warren.db.user", DATABASE.user())
            .withSetting("warren.db.password", DATABASE.password());

    @RegisterExtension
    final WarrenExtension impatient = warren.withTimeout(Duration.ofMillis(300));

    @Test
    void aTimerIsMadeDue() {
        String id = warren.send("kit-tasks", new Task("remind-later"));
        warren.awaitProcessed("kit-tasks", id);
        warren.awaitIdle("kit-tasks", "kit-reminders");
        assertThat(SCRIPT.effects(id + "-reminder")).isZero();

        assertThat(warren.makeDue("kit-reminders")).isEqualTo(1);
        warren.awaitProcessed("kit-reminders", id + "-reminder");

        assertThat(SCRIPT.effects(id + "-reminder")).isEqualTo(1);
    }

    @Test
    void idleCoversTheOutboxAndASlowHandler() {
        String id = warren.publish(new Task("remind-now"));

        warren.awaitIdle("kit-tasks", "kit-reminders");

        assertThat(SCRIPT.effects(id + "-reminder")).isEqualTo(1);
    }

    @Test
    void aRetryIsDescribedAndMadeDue() {
        String id = warren.send("kit-tasks", "{\"action\": \"fail-once\"}");

        assertThat(warren.awaitRetry("kit-tasks", id)).isEqualTo("the bank is busy");
        assertThatThrownBy(() -> impatient.awaitProcessed("kit-tasks", id))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(id, "waits for a retry at", "Attempt 1 failed: the bank is busy");
        assertThat(warren.makeDue("kit-tasks")).isEqualTo(1);
        warren.awaitProcessed("kit-tasks", id);
        assertThat(SCRIPT.effects(id)).isEqualTo(1);
    }

    @Test
    void aDeadLetterIsReadAndEndsAWaitAtOnce() {
        String id = warren.send("kit-tasks", "{\"action\": []}");

        DeadLetter letter = warren.awaitDeadLetter("kit-tasks", id);

        assertThat(letter.text()).isEqualTo("{\"action\": []}");
        assertThat(letter).extracting("reason", "attempts").containsExactly("permanent", 1);
        assertThat(letter.error()).contains("action");
        assertThat(warren.deadLetters("kit-tasks")).extracting("messageId").contains(id);
        assertThatThrownBy(() -> warren.awaitProcessed("kit-tasks", id))
                .hasMessageStartingWith("Expected")
                .hasMessageContainingAll("is a dead letter", letter.error());
    }

    @Test
    void aProcessedIdIsADeadLetterOnlyAfterAConflict() {
        String id = warren.send("kit-tasks", new Task("one"));
        assertThatThrownBy(() -> warren.awaitDeadLetter("kit-tasks", id))
                .hasMessageStartingWith("Expected")
                .hasMessageContaining("was processed");

        warren.send(toQueue("kit-tasks", new Task("other")).withId(id));

        assertThat(warren.awaitDeadLetter("kit-tasks", id).reason()).isEqualTo("conflict");
    }

    @Test
    void twoCopiesArriveAndTheQueuesSettingsApply() {
        String ref = id("twice");

        assertThat(warren.deliverTwice("kit-sharded", "{\"ref\": \"" + ref + "\"}"))
                .isEqualTo(ref);

        assertThat(SCRIPT.effects(ref)).isEqualTo(1);
        assertThat(API.get("/metrics").text()).containsPattern("(?m)^(?=.*kit-sharded)(?=.*duplicate).* 1(\\.0)?$");
        assertThatThrownBy(() -> warren.send("kit-sharded", "{}"))
                .isInstanceOf(PublishException.class)
                .hasMessageContaining("/ref");
    }

    @Test
    void aDelayedMessageWaitsInTheDatabase() {
        String id = warren.send(toQueue("kit-reminders", "soon").withDelay(Duration.ofDays(1)));

        assertThatThrownBy(() -> impatient.awaitProcessed("kit-reminders", id))
                .hasMessageContaining("is scheduled for");
        warren.makeDue("kit-reminders");
        warren.awaitIdle("kit-reminders");
        assertThat(SCRIPT.effects(id)).isEqualTo(1);
    }

    @Test
    void aFailedWaitSaysWhyTheQueueStands() {
        API.post("/api/queues/kit-tasks/pause", "").expect(200);
        String id = warren.send("kit-tasks", new Task("outage"));
        try {
            assertThatThrownBy(() -> impatient.awaitIdle("kit-tasks"))
                    .hasMessageContaining("kit-tasks has 1 ready and 0 unacked, and is paused");
        } finally {
            API.post("/api/queues/kit-tasks/resume", "").expect(200);
        }
        try {
            eventually(() -> assertThatThrownBy(() -> impatient.awaitProcessed("kit-tasks", id))
                    .hasMessageContaining("the bank is down"));
        } finally {
            SCRIPT.open(id);
        }
        warren.awaitProcessed("kit-tasks", id);
    }

    @Test
    void aWrongNameIsNeverTakenForAnIdleQueue() {
        assertThatThrownBy(() -> impatient.awaitIdle("kit-taks"))
                .hasMessageContainingAll("No running application has the queue kit-taks", "kit-tasks");
        assertThatThrownBy(() -> impatient.send("kit-taks", "x")).hasMessageContaining("no queue named \"kit-taks\"");
    }

    @Test
    void aDatabaseThatNoApplicationUsesIsNotIdle() throws SQLException {
        try (TestDatabase empty = TestDatabase.create()) {
            WarrenExtension elsewhere = impatient.withSetting("warren.db.url", empty.url());

            assertThatThrownBy(elsewhere::awaitIdle)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("warren.queue");
            try (Connection connection = elsewhere.connection()) {
                assertThat(connection.getCatalog()).isEqualTo(empty.name());
            }
        }
    }
}
