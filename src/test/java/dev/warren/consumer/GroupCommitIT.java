package dev.warren.consumer;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Shared;
import dev.warren.testing.TestBroker;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many messages in one transaction, and copies that come more than once. */
class GroupCommitIT {
    private static final String QUEUE = "script-group";

    @Test
    void aGroupIsSplitUntilTheGuiltyStandAloneAndTheOthersSpendNoAttempt() {
        String run = id("split");
        Map<Integer, String> bad = Map.of(10, "permanent", 50, "bad-flush", 51, "swallow-sql", 120, "rollback-only");
        sendTogether(IntStream.range(0, 200)
                .mapToObj(i -> item(run + "-" + i, bad.containsKey(i) ? steps(bad.get(i)) : "{}")));

        bad.keySet().forEach(i -> API.awaitDeadLetter(QUEUE, run + "-" + i));
        Shared.awaitIdle(QUEUE);
        assertThat(DATABASE.number("select count(*) from effect where starts_with(id, ?)", run))
                .isEqualTo(196);
        assertThat(DATABASE.number("select count(distinct id) from effect where starts_with(id, ?)", run))
                .isEqualTo(196);
        assertThat(DATABASE.number("select count(distinct tx) from effect where starts_with(id, ?)", run))
                .isLessThan(60);
        assertThat(DATABASE.number(
                        "select count(*) from warren.held where starts_with(encode(message_id, 'escape'), ?)", run))
                .isEqualTo(4);
    }

    @Test
    void anIdThatComesTwiceInOneGroupIsHandledOnceAndItsConflictIsKept() {
        String id = id("same");
        sendTogether(Stream.of(item(id, "{}"), item(id, "{}"), item(id, "{\"other\":1}"), item(id + "-next", "{}")));

        assertThat(API.awaitDeadLetter(QUEUE, id).getString("reason")).isEqualTo("conflict");
        assertThat(SCRIPT.effects(id)).isOne();
        assertThat(SCRIPT.effects(id + "-next")).isOne();
    }

    @Test
    void idsAreClaimedInSortedOrderSoThatAConcurrentClaimCannotDeadlock() throws SQLException {
        String run = id("sorted");
        try (Connection concurrent = DriverManager.getConnection(DATABASE.url(), DATABASE.user(), DATABASE.password());
                Statement statement = concurrent.createStatement()) {
            String claim = "insert into warren.inbox values ('" + QUEUE + "', '" + run + "-%s', 0)";
            concurrent.setAutoCommit(false);
            statement.execute("set local lock_timeout = '200ms'");
            statement.execute(claim.formatted("a"));
            sendTogether(Stream.of(item(run + "-b", "{}"), item(run + "-a", "{}")));
            until(() -> DATABASE.number("""
                            select count(*) from pg_stat_activity
                            where datname = current_database() and wait_event = 'transactionid'
                            """) > 0);

            // Times out if the worker, which waits for the first id, holds the second.
            statement.execute(claim.formatted("b") + " on conflict do nothing");
            concurrent.rollback();
        }

        SCRIPT.awaitEffect(run + "-a");
        SCRIPT.awaitEffect(run + "-b");
        assertThat(API.message(QUEUE, run + "-a").getJsonArray("attempts")).isEmpty();
    }

    @Test
    void aStaleCopyIsAckedUnrun() {
        String id = id("stale");
        String body = steps("throw", "throw", "ok");
        API.publish(QUEUE, id, body);
        String row = API.awaitDeadLetter(QUEUE, id).getString("id");

        BROKER.publish(QUEUE, id, body);
        BROKER.publish(
                "",
                QUEUE,
                TestBroker.persistent()
                        .messageId(id)
                        .headers(Map.of("warren-copy", row + ":1"))
                        .build(),
                body.getBytes(UTF_8));
        API.publish(QUEUE, id + "-after", "{}");

        SCRIPT.awaitEffect(id + "-after");
        assertThat(SCRIPT.calls(id)).isEqualTo(2);
        assertThat(API.message(QUEUE, id).getString("state")).isEqualTo("dead");
    }

    @Test
    void aMessageThatIsSentAgainAfterItWasDiscardedIsHandled() {
        String id = id("discarded");
        API.publish(QUEUE, id, steps("permanent", "ok"));
        API.post("/api/dead-letters/" + API.awaitDeadLetter(QUEUE, id).getString("id") + "/discard", "")
                .expect(200);

        API.publish(QUEUE, id, steps("permanent", "ok"));

        API.awaitState(QUEUE, id, "processed");
        assertThat(SCRIPT.effects(id)).isOne();
    }

    private static String item(String id, String body) {
        return "{\"id\":\"" + id + "\",\"body\":" + body + "}";
    }

    /** Behind a message that holds the only worker, so that they are all there when it looks. */
    private static void sendTogether(Stream<String> items) {
        String gate = id("gate");
        API.publish(QUEUE, gate, steps("gate"));
        SCRIPT.awaitCalls(gate, 1);
        API.post("/api/queues/" + QUEUE + "/batches", items.collect(Collectors.joining("\n")))
                .expect(202);
        until(() -> BROKER.ready(QUEUE) == 0);
        SCRIPT.open(gate);
    }
}
