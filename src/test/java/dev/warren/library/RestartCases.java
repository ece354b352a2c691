package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.library.probe.Receivers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Stops and starts the shop. */
abstract class RestartCases {
    private static final String EFFECTS = "from probe.note where id = 'bulk' and text <> '-1'";

    @Test
    void aCleanStopWhileAChannelHandlesAThousandMessagesLosesAndDoublesNone() throws SQLException, IOException {
        try (Connection connection = servers.database.dataSource().getConnection();
                Statement lock = connection.createStatement()) {
            lock.execute("select pg_advisory_lock(" + Receivers.LOCK + ")");
            String batch = IntStream.range(0, 1000)
                    .mapToObj(i -> "{\"body\":" + i + "}")
                    .collect(Collectors.joining("\n"));
            servers.stock.api().post("/api/queues/bulk/batches", batch).expect(202);
            until(() -> servers.database.number(
                            "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                    > 0);
            servers.shop.signal("TERM");
            until(() -> servers.broker.consumers("payload") == 0);
        }
        servers.shop.awaitExit();
        assertThat(servers.database.number("select count(*) " + EFFECTS)).isBetween(301L, 999L);

        // The harness would take the variants that were refused for a failure of this start.
        Path console = servers.shop.directory().resolve("../../console.log");
        Files.move(console, console.resolveSibling("first-run.log"));
        // The same start shows that the library works with the features of its first release.
        Path features = servers.shop.directory().resolve("server.xml");
        Files.writeString(features, Files.readString(features).replaceAll("<feature>(beanValidation|servlet)-.*", ""));
        servers.shop.start();
        servers.broker.publish("plain", "unvalidated", "{\"amount\":-7}");
        servers.stock.api().awaitState("plain", "unvalidated", "processed");

        until(() -> servers.database.number("select count(distinct text) " + EFFECTS) == 1000);
        servers.broker.publish("bulk", "bulk-last", "-1");
        servers.stock.api().awaitState("bulk", "bulk-last", "processed");
        assertThat(servers.database.number("select count(*) " + EFFECTS)).isEqualTo(1000);
    }
}
