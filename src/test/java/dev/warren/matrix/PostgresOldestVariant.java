package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresOldestVariant {
    @AutoClose
    private final TestBroker broker = new TestBroker();

    @Test
    void theOldestSupportedVersionWorks(@TempDir Path folder) throws Exception {
        try (PostgresServer postgres = new PostgresServer(14, folder);
                Scenario scenario = new Scenario("postgres-oldest", broker, postgres.newDatabase())) {
            assertThat(scenario.run()).contains("PostgreSQL 14.");
        }
    }

    @Test
    void anOlderOneIsRefusedAndLeftUnchanged(@TempDir Path folder) throws Exception {
        try (PostgresServer postgres = new PostgresServer(13, folder)) {
            TestDatabase database = postgres.newDatabase();
            try (Scenario scenario = new Scenario("postgres-too-old", broker, database)) {
                assertThat(scenario.refusal()).contains("The database is PostgreSQL 13.", "14 or newer");
            }
            assertThat(database.column("select to_regnamespace('warren')")).containsOnlyNulls();
        }
    }
}
