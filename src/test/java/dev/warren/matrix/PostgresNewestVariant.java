package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresNewestVariant {
    @Test
    void theNewestVersionWorks(@TempDir Path folder) throws Exception {
        try (TestBroker broker = new TestBroker();
                PostgresServer postgres = new PostgresServer(18, folder);
                Scenario scenario = new Scenario("postgres-newest", broker, postgres.newDatabase())) {
            assertThat(scenario.run()).contains("PostgreSQL 18.");
        }
    }
}
