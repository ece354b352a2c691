package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class AuditTableIT {
    private static final String CAUSE = "No customer is called Jürgen Müller";

    private final TestDatabase database = TestDatabase.create();

    @Test
    void aCauseIsErasedAlsoWhereALongEntryWasCut() throws SQLException {
        String ids = "x".repeat(1_955);
        try (database) {
            assertThat(new Migrations().apply(database.dataSource())).isEmpty();
            try (Sql sql = new Sql(database.dataSource().getConnection(), () -> 0, closed -> {})) {
                AuditTable.add(sql, "admin", "bulk-discard", null, null, "2; 2 in orders: " + CAUSE);
                AuditTable.add(sql, "admin", "bulk-discard", null, null, ids + "; 2 in orders: " + CAUSE);
                AuditTable.add(sql, "admin", "bulk-discard", null, null, ids + "; 2 in offers: " + CAUSE);

                AuditTable.eraseCause(sql, "orders", CAUSE);
            }

            assertThat(database.column("select detail from warren.audit order by id"))
                    .containsExactly(
                            "2; 2 in orders: (erased)",
                            ids + "; 2 in orders: (erased)",
                            ids + "; 2 in offers: No customer is called Jürgen M…");
        }
    }
}
