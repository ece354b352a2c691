package dev.warren.publish;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Script;
import dev.warren.testing.Shared;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Outbox.cancel} returns true only for a message that never runs. */
class CancelIT {
    private final String timer = Script.id("timer");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''   | cancel                       | false      | 0
            PT1H | cancel cancel                | true false | 0
            ''   | PT1H cancel cancel           | true false | 0
            ''   | send cancel                  | true       | 0
            ''   | send fill-buffer cancel      | true       | 0
            PT1H | PT2H cancel                  | true       | 0
            PT1H | PT1H cancel-elsewhere cancel | false true | 0
            PT1H | cancel PT0S                  | true       | 1
            ''   | PT1H cancel send             | true       | 1
            """)
    void cancelsWhatIsStoredOrBuffered(String before, String steps, String results, int runs) {
        if (!before.isEmpty()) {
            run(before);
        }

        assertThat(run(steps)).isEqualTo(results);

        until(() -> rows() == 0 && SCRIPT.effects(timer) == runs);
        if (runs == 0 && steps.contains("send")) {
            Shared.awaitIdle("timers");
            assertThat(SCRIPT.effects(timer)).isZero();
        }
    }

    @Test
    void aTimerCanBeMovedToALaterTime() {
        run("PT1H");

        assertThat(run("cancel PT3H")).isEqualTo("true");

        assertThat(DATABASE.column("select due_at > now() + interval '2 h' from warren.held where " + isTimer()))
                .containsExactly(true);
        run("cancel");
    }

    /** The relay holds the row, or has crashed after the broker's confirm. */
    @Test
    void aDueMessageIsNotCancelledAndRuns() throws SQLException {
        run("PT1H");
        try (Connection relay = DATABASE.dataSource().getConnection();
                Statement statement = relay.createStatement()) {
            relay.setAutoCommit(false);
            // This lock keeps the relay away, and lets the due time be changed.
            statement.execute("select from warren.held where " + isTimer() + " for key share");
            DATABASE.execute("update warren.held set due_at = now() where " + isTimer());

            assertThat(run("cancel")).isEqualTo("false");
        }
        SCRIPT.awaitEffect(timer);
    }

    @Test
    void aMessageWhoseConfirmWasLostIsNotCancelled() {
        run("PT1H");
        DATABASE.execute("update warren.held set send_failures = 1 where " + isTimer());

        assertThat(run("cancel")).isEqualTo("false");

        DATABASE.execute("update warren.held set due_at = now() where " + isTimer());
        SCRIPT.awaitEffect(timer);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTimerThatComesDueDuringTheCancellationFollowsItsTransaction(boolean commits) throws SQLException {
        run("PT1.5S");
        String command;
        try (Connection gate = DATABASE.dataSource().getConnection();
                Statement statement = gate.createStatement()) {
            statement.execute("select pg_advisory_lock(hashtext('" + timer + "'))");
            command = send(timer, commits ? "cancel wait" : "cancel wait fail");
            until(() -> DATABASE.number("select count(*) from warren.held where due_at < now() - interval '200 ms' and "
                            + isTimer())
                    == 1);
        }
        if (commits) {
            assertThat(results(command)).isEqualTo("true");
            Shared.awaitIdle("timers");
            assertThat(rows() + SCRIPT.effects(timer)).isZero();
        } else {
            API.awaitDeadLetter("timer-commands", command);
            SCRIPT.awaitEffect(timer);
        }
    }

    @Test
    void eachTimerThatRacesItsCancellationIsCancelledOrRuns() {
        List<String> timers =
                IntStream.range(0, 25).mapToObj(i -> timer + "-" + i).toList();
        timers.stream().map(id -> send(id, "PT1H")).toList().forEach(CancelIT::results);
        // Each comes due as its cancellation is sent, a little before or after that is handled.
        List<String> commands = IntStream.range(0, timers.size())
                .mapToObj(i -> {
                    DATABASE.execute(
                            "update warren.held set due_at = now() + ? * interval '1 ms' where message_id = convert_to(?, 'UTF8')",
                            i == 0 ? 60_000 : (i - 1) % 12,
                            timers.get(i));
                    return send(timers.get(i), "cancel");
                })
                .toList();

        List<String> results = commands.stream().map(CancelIT::results).toList();
        until(() -> rows() == 0);
        Shared.awaitIdle("timers");

        assertThat(results).contains("true", "false");
        assertThat(timers.stream().map(id -> Boolean.toString(SCRIPT.effects(id) == 0)))
                .containsExactlyElementsOf(results);
    }

    @Test
    void theManualsOrderIsPaidOrElseCancelledAndRefunded() {
        event("orders-paid", 1); // before its order
        IntStream.rangeClosed(1, 10).forEach(order -> event("orders-placed", order));
        until(() -> purchases("true") == 10 && purchases("id = 1 and state = 'PAID'") == 1);
        assertThat(expire(1)).isEmpty();
        expire(2);
        until(() -> purchases("id = 2 and state = 'CANCELLED'") == 1);
        event("orders-paid", 2);
        for (int order = 3; order <= 10; order++) {
            expire(order);
            event("orders-paid", order);
        }

        until(() -> DATABASE.number("select count(*) from warren.inbox where queue = 'orders-paid'") == 10
                && DATABASE.number("select count(*) from warren.held where queue in ('orders-unpaid', 'refunds')")
                        == 0);
        Shared.awaitIdle("orders-unpaid");

        assertThat(purchases("state = 'OPEN'")).isZero();
        assertThat(purchases("state = 'CANCELLED'")).isEqualTo(BROKER.ready("refunds"));
    }

    private static void event(String queue, int order) {
        BROKER.publish(queue, "order-" + order, "{\"orderId\":" + order + "}");
    }

    private static List<Object> expire(int order) {
        return DATABASE.column(
                "update warren.held set due_at = now() where message_id = convert_to(?, 'UTF8') returning id",
                "due-" + order);
    }

    private static long purchases(String condition) {
        return DATABASE.number("select count(*) from purchase where " + condition);
    }

    private String run(String steps) {
        return results(send(timer, steps));
    }

    private static String send(String timer, String steps) {
        String id = Script.id("command");
        API.publish("timer-commands", id, timer + " " + steps);
        return id;
    }

    private static String results(String command) {
        SCRIPT.awaitEffect(command);
        return (String)
                DATABASE.column("select key from effect where id = ?", command).get(0);
    }

    private String isTimer() {
        return "position('" + timer + "'::bytea in message_id) = 1";
    }

    private long rows() {
        return DATABASE.number("select count(*) from warren.held where " + isTimer());
    }
}
