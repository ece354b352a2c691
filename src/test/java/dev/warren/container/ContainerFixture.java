package dev.warren.container;

import dev.warren.testing.Api;
import dev.warren.testing.Proxy;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** The stock server's configuration, with a broker and a database that are reached through proxies. */
final class ContainerFixture {
    static final TestBroker BROKER = new TestBroker();
    static final TestDatabase DATABASE = TestDatabase.create();
    static final Script SCRIPT = Script.setUp(DATABASE);
    static final Proxy TO_DATABASE = new Proxy(DATABASE.port());
    static final Proxy TO_BROKER = new Proxy(BROKER.port());
    static final Replies REPLIES = new Replies();
    static final int PORT = WarrenServer.freePort();
    static final Api API = new Api("http://127.0.0.1:" + PORT + "/warren", "admin", Api.PASSWORD);

    private static final String SETTINGS = """
            warren.hold.timeout=4s
            warren.queue.script.retry=0s,100ms
            warren.queue.script.workers=1
            warren.queue.script-group.retry=1h
            warren.queue.script-other.retry=100ms
            warren.queue.script-other.timeout=2s
            warren.queue.script-other.workers=1
            warren.queue.script-ordered.ordered=true
            warren.queue.script-ordered.shards=2
            """;

    private static boolean prepared;

    private ContainerFixture() {}

    static synchronized void prepare() {
        if (prepared) {
            return;
        }
        prepared = true;
        TO_BROKER.tap(REPLIES::newTap);
        System.setProperty("arquillian.http.port", Integer.toString(PORT));
        System.setProperty("arquillian.jvm.options", WarrenServer.QUICK_JVM);
        // Arquillian takes any Liberty on the machine whose command line has this name for its own.
        String name = "container-%08x".formatted(WarrenServer.LIBERTY.hashCode());
        System.setProperty("arquillian.server.name", name);
        try {
            layOut(WarrenServer.LIBERTY.resolve("usr/servers").resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            BROKER.close();
            DATABASE.close();
        }));
    }

    private static void layOut(Path server) throws IOException {
        if (Files.exists(server)) {
            try (Stream<Path> files = Files.walk(server)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        WarrenServer.layOut(server);
        Files.createDirectories(server.resolve("dropins"));
        // Arquillian deploys through the drop-ins folder, and watches through the local JMX connector.
        Path xml = server.resolve("server.xml");
        Files.writeString(
                xml,
                Files.readString(xml)
                        .replaceAll("(?s)<webApplication .*</webApplication>", "")
                        .replaceAll(
                                "<applicationMonitor [^>]*>",
                                "<featureManager><feature>localConnector-1.0</feature></featureManager>"));
        Properties properties = new Properties();
        properties.load(new StringReader(SETTINGS));
        properties.putAll(Map.of(
                "warren.http.port", Integer.toString(PORT),
                "warren.broker.uri", BROKER.uriVia(TO_BROKER.port()),
                "warren.db.url", DATABASE.via(TO_DATABASE.port()).url(),
                "warren.db.user", DATABASE.user(),
                "warren.db.password", DATABASE.password(),
                "warren.admin.password", Api.PASSWORD));
        try (OutputStream out = Files.newOutputStream(
                server.resolve("bootstrap.properties"),
                java.nio.file.StandardOpenOption.CREATE,
                java.nio.file.StandardOpenOption.APPEND)) {
            properties.store(out, null);
        }
    }
}
