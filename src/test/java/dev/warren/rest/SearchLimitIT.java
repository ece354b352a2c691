package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Slow requests take only a few connections. A lock on the table stands in for a table that is large. */
class SearchLimitIT {
    @Test
    void twoSearchesRunAFewWaitAndTheRestAreRefused() throws SQLException {
        List<CompletableFuture<Api.Answer>> calls;
        try (Connection lock = DATABASE.dataSource().getConnection()) {
            lock(lock, "warren.held");
            calls = atOnce(100, i -> switch (i % 3) {
                case 0 -> API.get("/api/dead-letters?text=needle");
                case 1 -> API.get("/api/dead-letter-groups?text=needle");
                default -> API.post("/api/discards", "{\"text\": \"needle\", \"dryRun\": true}");
            });
            until(() -> blocked("encode(body") > 2 || (blocked("encode(body") == 2 && answered(calls) == 84));

            assertThat(blocked("encode(body")).isEqualTo(2);
            API.get("/api/audit").expect(200);
        }
        List<Api.Answer> answers = calls.stream().map(CompletableFuture::join).toList();
        assertThat(answers).filteredOn(answer -> answer.status() == 200).hasSize(16);
        assertThat(answers).filteredOn(answer -> answer.status() != 200).allSatisfy(answer -> {
            assertThat(answer.problem(503, "unavailable")).contains("text searches");
            assertThat(answer.header("Retry-After")).isNotNull();
        });
    }

    @Test
    void otherRequestsShareFiveConnectionsAndWaitTheirTurn() throws SQLException {
        List<CompletableFuture<Api.Answer>> calls;
        try (Connection lock = DATABASE.dataSource().getConnection()) {
            lock(lock, "warren.audit");
            calls = atOnce(40, i -> API.get("/api/audit"));
            until(() -> blocked("warren.audit") >= 5);

            API.publish("console-bodies", "beside-the-audit", "{\"n\": 1}");
            until(() ->
                    DATABASE.number("select count(*) from warren.inbox where message_key = 'beside-the-audit'") == 1);
            assertThat(blocked("warren.audit")).isEqualTo(5);
        }
        calls.forEach(call -> call.join().expect(200));
    }

    private static void lock(Connection connection, String table) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("lock table " + table);
        }
    }

    private static List<CompletableFuture<Api.Answer>> atOnce(int count, IntFunction<Api.Answer> call) {
        return IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> call.apply(i), task -> new Thread(task).start()))
                .toList();
    }

    private static long answered(List<CompletableFuture<Api.Answer>> calls) {
        return calls.stream().filter(CompletableFuture::isDone).count();
    }

    private static long blocked(String statementPart) {
        return DATABASE.number("""
                select count(*) from pg_stat_activity
                where datname = current_database() and wait_event_type = 'Lock' and strpos(query, ?) > 0
                """, statementPart);
    }
}
