package dev.warren.runtime;

import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One server with the smallest heap, in New York, as an ordinary user of a database that has two addresses. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RestrictedServerIT {
    private final TestBroker broker = new TestBroker();
    private final TestDatabase database = TestDatabase.create();
    private final Proxy firstHost = new Proxy(database.port());
    private final String user = database.name();
    private final String password = UUID.randomUUID().toString();
    private final WarrenServer server = new WarrenServer("restricted", broker, database);

    @BeforeAll
    void start() {
        database.execute("""
                create role %1$s login password '%2$s';
                alter database %1$s set timezone = 'UTC';
                create table reading (id int, amount real, at timestamptz);
                create table series (id int, numbers int[]);
                create table document (id int, content json);
                grant insert on reading, series, document to %1$s""".formatted(user, password));
        server.settings("""
                        warren.queue.reading.handler=sql
                        warren.queue.reading.sql=insert into reading values (:id, :amount, :at)
                        warren.queue.series.handler=sql
                        warren.queue.series.sql=insert into series values (:id, :numbers)
                        warren.queue.document.handler=sql
                        warren.queue.document.sql=insert into document values (:id, :numbers)
                        """)
                .env("JVM_ARGS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m -Duser.timezone=America/New_York")
                .env("WARREN_DB_URL", database.url().replace("//", "//127.0.0.1:" + firstHost.port() + ","))
                .env("WARREN_DB_USER", user)
                .env("WARREN_DB_PASSWORD", password)
                .launch();
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
        firstHost.close();
        broker.close();
        database.close();
        database.maintenance().execute("drop role " + user);
    }

    @Test
    @Order(1)
    void itIsNotReadyUntilItMayCreateItsSchema() {
        until(() -> server.console().contains("CWWKF0011I") && server.log().contains("has started"));

        Api.Answer ready = server.api().as(null).get("/health/ready").expect(503);

        assertThat(ready.text()).contains("misconfigured");
        assertThat(server.console()).contains("Warren's tables cannot be set up", "may not create the schema");
        database.execute("create schema warren authorization " + user);
        server.awaitReady();
    }

    @Test
    @Order(2)
    void neitherTheHostsZoneNorAPooledStatementChangesAValue() {
        for (int id = 1; id <= 15; id++) {
            store(id, "1");
        }
        database.execute("alter table reading alter amount type numeric");

        store(31, "1234567.89");

        assertThat(database.column("select amount || ' ' || (at at time zone 'UTC') from reading where id = 31"))
                .containsExactly("1234567.89 2026-03-01 10:00:00");
    }

    @Test
    @Order(3)
    void anArrayOf15MibFitsTheHeapWhereverItIs() {
        int count = 15 << 19;
        String numbers = "[" + "7,".repeat(count - 1) + "7]";
        String body = "{\"numbers\": " + numbers + ", \"id\": 40, \"amount\": 1, \"at\": null}";

        broker.publish("reading", "as-the-body", numbers);
        broker.publish("reading", "unused", body);
        until(() -> database.number("select count(*) from reading where id = 40") == 1);
        broker.publish("series", "as-an-array", body);
        broker.publish("document", "as-json", body);

        eventually(() -> {
            assertThat(database.column("select cardinality(numbers) from series"))
                    .containsExactly(count);
            assertThat(database.column("select length(content::text) from document"))
                    .containsExactly(numbers.length());
        });
        assertThat(server.api().awaitDeadLetter("reading", "as-the-body").getString("error"))
                .contains("must be a JSON object");
        assertThat(database.column("select error from warren.attempt")).hasSize(1);
        assertThat(server.console() + server.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    @Order(4)
    void theSecondHostIsUsedWhileTheFirstIsSilent() {
        firstHost.silence();
        firstHost.cut();
        database.execute("select pg_terminate_backend(pid) from pg_stat_activity where usename = ?", user);

        store(50, "1");
    }

    private void store(int id, String amount) {
        broker.publish(
                "reading",
                "r" + id,
                "{\"id\": %d, \"amount\": %s, \"at\": \"2026-03-01T10:00:00\"}".formatted(id, amount));
        until(() -> database.number("select count(*) from reading where id = ?", id) == 1);
    }
}
