package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import dev.warren.testing.WarrenServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PgBouncer in transaction mode, with fewer sessions than Warren has connections. The database user is warren. */
class PgbouncerVariant {
    private static final int SESSIONS = 5;

    @AutoClose
    private final TestBroker broker = new TestBroker();

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final Scenario scenario = new Scenario("pgbouncer", broker, database);

    private final TestDatabase pooled = database.via(WarrenServer.freePort());

    private Process pgbouncer;

    @TempDir
    Path folder;

    @AfterEach
    void stopPgbouncer() throws InterruptedException {
        if (pgbouncer != null) {
            pgbouncer.destroyForcibly().waitFor();
        }
    }

    @Test
    void itWorksOnceStartUpsAdviceIsFollowed() throws Exception {
        startPgbouncer();
        scenario.server.env("WARREN_DB_URL", pooled.url());
        assertThat(scenario.refusal()).contains("prepareThreshold=0");

        scenario.server.env("WARREN_DB_URL", pooled.url() + "?prepareThreshold=0");
        assertThat(scenario.refusal()).contains("search path", "RECONNECT");

        stopPgbouncer();
        startPgbouncer();
        scenario.run();
        scenario.server.stop();

        assertThat(searchPathOfEachSession()).hasSize(SESSIONS).containsOnly("public");
        assertThat(database.column("""
                select objid from pg_locks where locktype = 'advisory'
                    and database = (select oid from pg_database where datname = current_database())""")).isEmpty();
    }

    /** An open transaction keeps its session, so each one gets another. */
    private List<String> searchPathOfEachSession() throws Exception {
        List<Connection> connections = new ArrayList<>();
        List<String> paths = new ArrayList<>();
        for (int i = 0; i < SESSIONS; i++) {
            Connection connection =
                    DriverManager.getConnection(pooled.url() + "?prepareThreshold=0", pooled.user(), pooled.password());
            connections.add(connection);
            connection.setAutoCommit(false);
            ResultSet row = connection.createStatement().executeQuery("show search_path");
            row.next();
            paths.add(row.getString(1));
        }
        for (Connection connection : connections) {
            connection.close();
        }
        return paths;
    }

    private void startPgbouncer() throws IOException {
        Path users = Files.writeString(
                folder.resolve("users.txt"), "\"%s\" \"%s\"\n".formatted(database.user(), database.password()));
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = %d
                %s
                """.formatted(
                        database.host(),
                        database.port(),
                        pooled.port(),
                        users,
                        SESSIONS,
                        System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
        Path log = scenario.server.directory().resolve("pgbouncer.log");
        pgbouncer = new ProcessBuilder(Waiting.setting("WARREN_TEST_PGBOUNCER"), settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Waiting.eventually(() -> assertThat(log).content().contains("process up"));
        Files.readAllLines(log).stream()
                .filter(line -> line.contains("process up"))
                .forEach(System.out::println);
    }
}
