package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AbandonedTransactionsIT {
    private final TestDatabase database = TestDatabase.create();

    @Test
    void onlyAnOldTransactionOfASilentInstanceIsEnded() throws SQLException {
        try (database) {
            assertThat(new Migrations().apply(database.dataSource())).isEmpty();
            try (Sql silent = transactionOfInstanceSeen("-1 day");
                    Sql reporting = transactionOfInstanceSeen("1 day")) {
                assertThat(end(Duration.ofHours(1))).isZero();
                assertThat(end(Duration.ZERO)).isEqualTo(1);

                Waiting.eventually(
                        () -> assertThatThrownBy(() -> silent.execute("select")).isInstanceOf(DatabaseException.class));
                assertThat(reporting.first("select 1", row -> row.getInt(1))).contains(1);
            }
        }
    }

    private Sql transactionOfInstanceSeen(String fromNow) throws SQLException {
        UUID instance = UUID.randomUUID();
        database.execute("insert into warren.instance values (?, now() + ?::interval)", instance, fromNow);
        Connection connection = database.dataSource().getConnection();
        connection.setAutoCommit(false);
        Sql sql = new Sql(connection, () -> (long) Database.instanceTag(instance) << 32, closed -> {});
        sql.setTimeouts(Duration.ofHours(1), Duration.ofHours(1));
        return sql;
    }

    private int end(Duration silence) throws SQLException {
        try (Sql sql = new Sql(database.dataSource().getConnection(), () -> 0, closed -> {})) {
            return AbandonedTransactions.end(sql, silence);
        }
    }
}
