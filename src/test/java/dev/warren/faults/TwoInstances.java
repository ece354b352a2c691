package dev.warren.faults;

import dev.warren.testing.*;
import dev.warren.testing.PrivateService;
import dev.warren.testing.Proxy;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.app.Scripted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Two instances on one broker and one database, which they reach over TLS. Each has its own link to the broker. */
final class TwoInstances implements AutoCloseable {
    private static final String SETTINGS = """
            warren.shutdown.timeout=5s
            warren.queue.script.workers=3
            warren.queue.script.retry=1h
            warren.queue.script-group.workers=2
            warren.queue.script-other.workers=1
            warren.queue.script-other.retry=1h
            warren.queue.script-ordered.workers=1
            warren.queue.raw.handler=none
            """;

    final TestBroker broker = new TestBroker();
    final Proxy firstLink = new Proxy(broker.port());
    final Proxy secondLink = new Proxy(broker.port());
    final int httpsPort = WarrenServer.freePort();
    final PrivateService postgres;
    final TestDatabase database;
    final Proxy databaseLink;
    final Script script;
    final WarrenServer first;
    final WarrenServer second;

    /** Starts the database, and lays the servers out. */
    TwoInstances(Path directory) throws IOException {
        postgres = new PrivateService("postgres", directory, "ssl = on");
        Files.copy(TestCertificates.certificate(), directory.resolve("server.crt"));
        Files.copy(TestCertificates.key(), directory.resolve("server.key"));
        postgres.start();
        database = TestDatabase.create(
                postgres.setting("WARREN_DB_URL"),
                postgres.setting("WARREN_DB_USER"),
                postgres.setting("WARREN_DB_PASSWORD"));
        databaseLink = new Proxy(database.port());
        script = Script.setUp(database);

        // The certificate is not for 127.0.0.1, so the first instance can only use its link.
        first = server("first", firstLink)
                .env(
                        "WARREN_DB_URL",
                        "jdbc:postgresql://localhost:%d,127.0.0.1:%d/%s?ssl=true&hostRecheckSeconds=0"
                                .formatted(databaseLink.port(), database.port(), database.name()))
                .settings(SETTINGS + "warren.tls.ca-file=" + TestCertificates.authority());
        second = server("second", secondLink)
                .env(
                        "WARREN_DB_URL",
                        "jdbc:postgresql://localhost:%d/%s?sslmode=verify-full&sslrootcert=%s"
                                .formatted(database.port(), database.name(), TestCertificates.authority()))
                .env("WARREN_HTTPS_PORT", Integer.toString(httpsPort))
                .env("WARREN_HTTPS_KEYSTORE", TestCertificates.keyStore().toString())
                .env("WARREN_HTTPS_KEYSTORE_PASSWORD", TestCertificates.KEY_STORE_PASSWORD)
                .settings(SETTINGS + """
                        warren.queue.only-second.handler=none
                        warren.queue.handled-by-second.handler=sql
                        warren.queue.handled-by-second.sql=insert into effect (id) values (:id)
                        """);
    }

    /** Has the database show another certificate for its key, to the connections that come from now on. */
    void showCertificate(Path certificate) throws IOException {
        Files.write(postgres.directory().resolve("data/server.crt"), Files.readAllBytes(certificate));
        database.execute("select pg_reload_conf()");
    }

    private WarrenServer server(String name, Proxy link) {
        return new WarrenServer(name, broker, database)
                .war(Wars.with(Scripted.class))
                .env("WARREN_BROKER_URI", broker.uriVia(link.port()));
    }

    @Override
    public void close() throws IOException {
        try (postgres;
                broker;
                firstLink;
                secondLink;
                databaseLink) {
            first.close();
            second.close();
        }
    }
}
