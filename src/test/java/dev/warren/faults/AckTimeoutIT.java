package dev.warren.faults;

import static dev.warren.faults.FaultEnvironment.*;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.*;
import dev.warren.testing.Script;
import dev.warren.testing.Wars;
import dev.warren.testing.app.Scripted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On a broker that closes a channel whose delivery has had no ack for a second. */
class AckTimeoutIT extends FaultTestBase {
    @BeforeAll
    static void shortenTheTimeout() {
        setAckTimeout(1_000, 200);
    }

    @AfterAll
    static void restoreTheTimeout() {
        setAckTimeout(1_800_000, 60_000);
    }

    @Test
    void aHandlerThatOutlastsItTakesEffectOnceAndItsConsumerComesBack() {
        awaitRunning("script-other");
        String id = publishUpToGate("script-other");
        until(() -> BROKER.consumers("script-other") == 0);

        SCRIPT.open(id);

        awaitOneEffectAndNoAttemptSpent(
                "script-other", List.of(id, publish("script-other", 1, "{}").get(0)));
        assertThat(SCRIPT.calls(id)).isEqualTo(1);
    }

    @Test
    void aLongerRetryDelayWaitsInTheDatabaseThroughAnUndeploymentThatLeaksNothing() throws IOException {
        String id = publish("script-other", 1, Script.steps("throw", "ok")).get(0);
        API.awaitState("script-other", id, "retrying");
        Object due = DATABASE.column("select due_at from warren.held where message_id = ?", (Object) id.getBytes(UTF_8))
                .get(0);
        awaitDrained("script-other");
        assertThat(warrensThreads()).isNotEmpty();

        Files.delete(SERVER.directory().resolve("apps/warren.war"));
        try {
            until(() -> SERVER.log().contains("Warren has stopped"));
            eventually(() -> assertThat(warrensThreads()).isEmpty());
            until(() -> BROKER_LINK.openConnections() == 0);
            assertThat(
                            DATABASE.number(
                                    "select count(*) from pg_stat_activity where datname = current_database() and application_name = 'warren' and state <> 'idle'"))
                    .isZero();
        } finally {
            SERVER.war(Wars.with(Scripted.class)).awaitReady();
        }

        API.awaitState("script-other", id, "processed");
        awaitDrained("script-other");
        assertThat(DATABASE.column("select at >= ? from call where id = ? order by seq", due, id))
                .containsExactly(false, true);
        assertThat(SCRIPT.effects(id)).isEqualTo(1);
    }

    /** A channel reads both when it opens. */
    private static void setAckTimeout(int millis, int checkEvery) {
        NODE.ctl(
                "eval",
                "application:set_env([{rabbit, [{consumer_timeout, %d}, {channel_tick_interval, %d}]}])."
                        .formatted(millis, checkEvery));
        cutBrokerAndAwaitReturn();
    }

    /** The threads that run Warren's or the AMQP client's code, or are named for them. */
    private static List<String> warrensThreads() throws IOException {
        Process dump = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        Long.toString(SERVER.pid()),
                        "Thread.print")
                .start();
        String threads = new String(dump.getInputStream().readAllBytes(), UTF_8);
        assertThat(threads).contains("Default Executor");
        return java.util.stream.Stream.of(threads.split("\n\n"))
                .filter(java.util.regex.Pattern.compile(
                                "dev\\.warren|com\\.rabbitmq|^\"warren|^\"AMQP|application\\[warren|-warren-")
                        .asPredicate())
                .toList();
    }
}
