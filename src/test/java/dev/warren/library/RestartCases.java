package dev.warren.library;

import static dev.warren.library.LibraryIT.site;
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
        try (Connection connection = site.database.dataSource().getConnection();
                Statement lock = connection.createStatement()) {
            lock.execute("select pg_advisory_lock(" + Receivers.LOCK + ")");
            String batch = IntStream.range(0, 1000)
                    .mapToObj(i -> "{\"body\":" + i + "}")
                    .collect(Collectors.joining("\n"));
            site.stock.api().post("/api/queues/bulk/batches", batch).expect(202);
            until(() -> site.database.number(
                            "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                    > 0);
            site.shop.signal("TERM");
            until(() -> site.broker.consumers("payload") == 0);
        }
        site.shop.awaitExit();
        assertThat(site.database.number("select count(*) " + EFFECTS)).isBetween(301L, 999L);

        // The harness would take the variants that were refused for a failure of this start.
        Path console = site.shop.directory().resolve("../../console.log");
        Files.move(console, console.resolveSibling("first-run.log"));
        // The same start shows that the library works without Bean Validation.
        Path features = site.shop.directory().resolve("warren-features.xml");
        Files.writeString(features, Files.readString(features).replace("<feature>beanValidation-3.0</feature>", ""));
        site.shop.start();
        site.broker.publish("plain", "unvalidated", "{\"amount\":-7}");
        site.stock.api().awaitState("plain", "unvalidated", "processed");

        until(() -> site.database.number("select count(distinct text) " + EFFECTS) == 1000);
        site.broker.publish("bulk", "bulk-last", "-1");
        site.stock.api().awaitState("bulk", "bulk-last", "processed");
        assertThat(site.database.number("select count(*) " + EFFECTS)).isEqualTo(1000);
    }
}
