package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.Destinations;
import dev.warren.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The overview's counts come from triggers, so they must agree with the rows, and must not read them. */
class PendingCountsIT {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @Test
    void theCountsFollowAnUpgradeAndEveryChange() throws SQLException {
        database.installFirstRelease();
        insertOfEachKind();
        migrate();
        assertCountsAgree();

        insertOfEachKind();
        for (String change : List.of(
                "update warren.held set due_at = now() + interval '1 s', send_failures = 1 where seq % 5 = 0",
                "update warren.held set due_at = created_at, send_failures = 0 where seq % 7 = 0",
                "update warren.held set state = 'sent' where state = 'retrying' and seq % 2 = 0",
                "update warren.held set state = 'retrying' where state in ('parked', 'dead') and seq % 3 = 0",
                "update warren.held set state = 'dead' where state = 'sent' and seq % 3 = 1",
                "update warren.held set queue = 'other' where seq % 4 = 0",
                "delete from warren.held where seq % 3 = 2")) {
            database.execute(change);
            assertCountsAgree();
        }
        compact();
        assertCountsAgree();
    }

    @Test
    void aHundredTimesAsManyMessagesCostNoMoreRows() throws SQLException {
        migrate();
        insert(10, "dead", "0");
        database.execute("update warren.held set died_at = now(), error = 'refused'");
        insert(100, "scheduled", "1 h");
        insert(100, "retrying", "1 h");
        long few = rowsRead();

        insert(9_900, "scheduled", "1 h");
        insert(9_900, "retrying", "1 h");

        assertThat(rowsRead()).isPositive().isLessThanOrEqualTo(few + 10);
    }

    @Test
    void aCancelReadsOnlyItsOwnRowsThoughTheStatisticsKnowOfNone() throws SQLException {
        migrate();
        database.execute("alter table warren.held set (autovacuum_enabled = false)");
        insert(20_000, "scheduled", "1 h");
        database.execute("analyze warren.held");
        database.execute("update warren.held set queue = 'timers' where seq <= 1000");

        long read = transaction(sql -> {
            assertThat(DueMessages.cancel(sql, "timers", "absent")).isEmpty();
            return Rows.number(sql, Where.of("""
                    select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class where relname like 'held%'
                    """));
        });

        assertThat(read).isZero();
    }

    private long rowsRead() throws SQLException {
        compact();
        database.execute("analyze warren.held");
        return transaction(sql -> {
            sql.planEachCall();
            HeldDeadLetters.groups(sql, DeadLetterFilter.ALL, Page.Request.first(3));
            HeldStatus.counts(sql);
            HeldStatus.relayBacklog(sql, Destinations.ALL);
            return Rows.number(sql, Where.of("""
                    select sum(case relkind when 'r' then pg_stat_get_xact_tuples_returned(oid)
                                            else pg_stat_get_xact_tuples_fetched(oid) end)
                         + sum(pg_stat_get_xact_tuples_returned(oid)) filter (where relkind = 'i' and relname like 'held%')
                    from pg_class where relnamespace = 'warren'::regnamespace
                    """));
        });
    }

    private void assertCountsAgree() throws SQLException {
        assertThat(transaction(HeldStatus::counts))
                .isEqualTo(transaction(sql -> Rows.byName(
                        sql,
                        """
                        select queue, count(*) filter (where state = 'scheduled'),
                               count(*) filter (where state in ('retrying', 'sent')),
                               count(*) filter (where state = 'parked'), count(*) filter (where state = 'dead')
                        from warren.held group by queue
                        """,
                        row -> new HeldStatus.QueueCounts(
                                row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5)))));
    }

    private void insertOfEachKind() {
        insert(20, "scheduled", "0");
        List.of("scheduled", "retrying", "sent", "parked", "dead", "processed")
                .forEach(state -> insert(20, state, "1 h"));
    }

    private void insert(int count, String state, String delay) {
        database.execute("""
                insert into warren.held (id, state, queue, message_id, message_key, body_hash, due_at, reason, cause_group,
                                         exchange, routing_key, properties, body)
                select gen_random_uuid(), ?, 'q', '', gen_random_uuid()::text::bytea, 0, now() + ?::interval, 'permanent', 1,
                       '', '', '', ''
                from generate_series(1, ?)
                """, state, delay, count);
    }

    private void migrate() {
        Migrations migrations = new Migrations();
        assertThat(migrations
                        .prepare(database.dataSource(), () -> {})
                        .or(() -> migrations.apply(database.dataSource())))
                .isEmpty();
    }

    private void compact() throws SQLException {
        transaction(sql -> {
            HeldStatus.compactCounts(sql);
            return true;
        });
    }

    private <T> T transaction(Function<Sql, T> work) throws SQLException {
        try (Connection connection = database.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            T result = work.apply(new Sql(connection, () -> 0, sql -> {}));
            connection.commit();
            return result;
        }
    }
}
