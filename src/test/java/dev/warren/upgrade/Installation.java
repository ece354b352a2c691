package dev.warren.upgrade;

import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a user of the stock server has, before and after an upgrade. The server is laid out, and not started. */
final class Installation implements AutoCloseable {
    final TestBroker broker = new TestBroker();
    final TestDatabase database = TestDatabase.create();
    final SmtpServer smtp = new SmtpServer();
    final WarrenServer server;

    Installation(String name) throws IOException {
        server = new WarrenServer(name, broker, database)
                .settings(Files.readString(Path.of("src/test/resources/upgrade/warren.properties")))
                .env("WARREN_SMTP_PORT", Integer.toString(smtp.port()));
    }

    /** A body for the sql queues. It fails with that SQLSTATE, if any, until its id is like a pattern in table fixed. */
    static String body(String id, String sqlState) {
        return "{\"id\":\"%s\",\"fail\":\"%s\"}".formatted(id, sqlState);
    }

    @Override
    public void close() {
        server.close();
        smtp.close();
        broker.close();
        database.close();
    }
}
