package dev.warren.faults;

import static dev.warren.faults.FaultEnvironment.*;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import dev.warren.testing.*;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** While the database cannot be used, only time is lost. */
class DatabaseOutageIT extends FaultTestBase {
    @Test
    void deliveriesAreHeldAndThenGivenBackOnce() {
        String running = publishUpToGate("script-other");
        String waiting = publish("script-other", 1, "{}").get(0);

        DATABASE_LINK.refuse();

        awaitWaiting("script-other", "database");
        until(() -> BROKER.consumers("script-other") == 0 && BROKER.ready("script-other") == 2);
        GetResponse head = BROKER.with(channel -> channel.basicGet("script-other", false));
        assertThat(head.getProps().getHeaders()).containsEntry("x-delivery-count", 1L);
        API.publish("script-other", "meanwhile", "{}");
        API.post("/api/queues/script-other/messages", "{}", "Warren-Delay", "1s")
                .problem(503, "not-sent");

        SCRIPT.open(running);
        DATABASE_LINK.restore();
        awaitOneEffectAndNoAttemptSpent("script-other", List.of(running, waiting, "meanwhile"));
    }

    /** By default RabbitMQ 4 drops a message at its 21st delivery, and each lost connection would be one. */
    @Test
    void anExternalProducersQueueLosesNothingThoughTheBrokerConnectionDropsMeanwhile() throws SQLException {
        BROKER.with(channel -> channel.queueDeclare("foreign", true, false, false, Map.of("x-queue-type", "quorum")));
        awaitRunning("foreign");
        List<String> ids =
                IntStream.range(0, 3).mapToObj(i -> Script.id("foreign")).toList();
        try (Connection concurrent = lockTable("effect")) {
            ids.forEach(id -> BROKER.publish("foreign", id, "{\"id\":\"" + id + "\"}"));
            until(() -> API.queue("foreign").getInt("unacked") > 0);
            DATABASE_LINK.refuse();
            concurrent.rollback();
        }
        awaitWaiting("foreign", "database");
        int linesBefore = SERVER.log().lines().toList().size();

        for (int i = 0; i < 25; i++) {
            cutBrokerAndAwaitReturn();
        }

        assertThat(SERVER.log().lines().skip(linesBefore)).noneMatch(line -> line.startsWith("\tat "));
        DATABASE_LINK.restore();
        awaitOneEffectAndNoAttemptSpent("foreign", ids);
    }

    /** Sessions keep the setting that they began with, as they would keep to a server that has become a standby. */
    @Test
    void aReadOnlyDatabaseIsAnOutage() {
        DATABASE.maintenance().execute("alter database " + DATABASE.name() + " set default_transaction_read_only = on");
        List<String> ids;
        try {
            DATABASE_LINK.cut();
            ids = publish("script", 3, "{}");
            awaitWaiting("script", "database", "read-only");
        } finally {
            DATABASE.maintenance().execute("alter database " + DATABASE.name() + " reset all");
        }
        awaitOneEffectAndNoAttemptSpent("script", ids);
    }

    @Test
    void aFullDiskThatRefusesOnlyTheHandlersWritesIsAnOutage() {
        DATABASE.execute(
                "create function no_space() returns trigger language plpgsql as $$ begin raise disk_full; end $$");
        List<String> ids;
        try {
            DATABASE.execute("create trigger no_space before insert on effect execute function no_space()");
            ids = publish("script", 1, "{}");
            awaitWaiting("script", "disk is full");
        } finally {
            DATABASE.execute("drop function no_space cascade");
        }
        awaitOneEffectAndNoAttemptSpent("script", ids);
    }

    /** The server never hears that the caught connections are gone, so their transactions still hold their claims. */
    @Test
    void workGoesOnAfterTheNetworkWasSilent() throws SQLException {
        String id;
        try (Connection concurrent = lockTable("effect")) {
            id = publish("script", 1, "{}").get(0);
            until(() -> waitingForLocks() > 0);
            DATABASE_LINK.silence();
            concurrent.rollback();
        }
        String later = publish("script", 1, "{}").get(0);
        awaitWaiting("script", "database");

        DATABASE_LINK.restore();

        awaitOneEffectAndNoAttemptSpent("script", List.of(id, later));
    }

    /** The probe's connection works, so nothing but the worker's own patience frees it. */
    @Test
    void aWorkerGivesUpOneConnectionThatHasGoneSilent() {
        String id = Script.id("caught");
        AtomicBoolean caught = new AtomicBoolean();
        CompletableFuture<Void> testOver = new CompletableFuture<>();
        DATABASE_LINK.tap(() -> request -> {
            if (UTF_8.decode(request).toString().contains(id) && !caught.getAndSet(true)) {
                testOver.join();
            }
        });
        DATABASE_LINK.cut();
        try {
            BROKER.publish("hasty", id, "{\"id\":\"" + id + "\"}");

            SCRIPT.awaitEffect(id);
            assertThat(caught).isTrue();
        } finally {
            testOver.complete(null);
        }
        awaitDrained("hasty");
        assertThat(SCRIPT.effects(id)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitWhoseReplyIsLostIsNotRunAgain(boolean withId) {
        String key = Script.id("lost-reply");
        DATABASE_LINK.loseReplyTo(commitAfter(key));

        BROKER.publish(
                "",
                "script",
                TestBroker.persistent()
                        .messageId(withId ? key : null)
                        .headers(Map.of("warren-key", key))
                        .build(),
                "{}".getBytes(UTF_8));

        until(DATABASE_LINK::replyWasLost);
        until(() -> !SCRIPT.effectsOfKey(key).isEmpty());
        awaitDrained("script");
        assertThat(SCRIPT.effectsOfKey(key)).hasSize(1);
        awaitOneEffectAndNoAttemptSpent(
                "script", List.of((String) SCRIPT.effectsOfKey(key).get(0)));
    }

    @Test
    void aMailThatWasSentAndCannotBeRecordedIsNotSentAgain() {
        String id = Script.id("mail");
        String to = id + "@example.com";
        DATABASE.execute("""
                create function refuse() returns trigger language plpgsql as
                    $$ begin raise 'no space left' using errcode = 'disk_full'; end $$;
                create constraint trigger full_disk after delete on warren.lease initially deferred
                    for each row execute function refuse()
                """);
        try {
            BROKER.publish(
                    "email", id, "{\"to\":\"" + to + "\",\"subject\":\"Hello\",\"text\":\"" + PRIVATE_TEXT + "\"}");
            awaitWaiting("email", "cannot record");
            assertThat(SMTP.receivedBy(to)).hasSize(1);
            DATABASE_LINK.refuse();
            until(() -> BROKER.ready("email") == 1);
        } finally {
            DATABASE.execute("drop function refuse cascade");
        }

        DATABASE_LINK.restore();

        awaitRunning("email");
        API.awaitState("email", id, "processed");
        awaitDrained("email");
        assertThat(SMTP.receivedBy(to)).hasSize(1);
    }

    /** PostgreSQL quotes the values that it refuses. The search of the logs that follows each test is the point. */
    @Test
    void refusedValuesAreInTheDeadLetterAndInNoLog() {
        whilePaused("orders", () -> {
            BROKER.publish("orders", "good", "{\"order_id\":1}");
            BROKER.publish("orders", "bad-cast", "{\"order_id\":\"" + PRIVATE_TEXT + "\"}");
            BROKER.publish("orders", "bad-row", "{\"order_id\":2,\"note\":\"" + PRIVATE_TEXT + "\"}");
        });
        assertThat(API.awaitDeadLetter("orders", "bad-cast").getString("error")).contains(PRIVATE_TEXT);
        API.awaitDeadLetter("orders", "bad-row");

        // A batch that is cut off names its statement, with the values.
        DATABASE_LINK.loseReplyTo(request -> request.contains(PRIVATE_TEXT));
        BROKER.publish("orders", "cut-off", "{\"order_id\":3,\"note\":\"" + PRIVATE_TEXT + "\"}");
        API.awaitDeadLetter("orders", "cut-off");
        assertThat(DATABASE_LINK.replyWasLost()).isTrue();
    }

    /** The proxy has a thread for each connection, which tells the handler's commit from the heartbeat's. */
    private static java.util.function.Predicate<String> commitAfter(String text) {
        ThreadLocal<Integer> requestsToGo = ThreadLocal.withInitial(() -> -1);
        return request -> {
            // After the handler's insert come the check of the constraints, and then the commit.
            requestsToGo.set(request.contains(text) ? 2 : requestsToGo.get() - 1);
            return requestsToGo.get() == 0;
        };
    }

    private static Connection lockTable(String table) throws SQLException {
        Connection connection = DATABASE.dataSource().getConnection();
        connection.setAutoCommit(false);
        connection.createStatement().execute("lock table " + table);
        return connection;
    }

    private static long waitingForLocks() {
        return DATABASE.number(
                "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'");
    }
}
