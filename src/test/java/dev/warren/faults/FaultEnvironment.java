package dev.warren.faults;

import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.*;
import dev.warren.testing.Api;
import dev.warren.testing.PrivateService;
import dev.warren.testing.Proxy;
import dev.warren.testing.Script;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.app.Scripted;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One Warren with a small heap and short limits, whose every dependency can be made to fail: a RabbitMQ node of its own
 * and the database, each behind a proxy, and an SMTP server. It reaches the broker and the SMTP server over TLS.
 */
final class FaultEnvironment {
    /** In the bodies of messages, so that the logs can be searched for it. */
    static final String PRIVATE_TEXT = "for-your-eyes-only";

    static final int BROKER_TLS_PORT = WarrenServer.freePort();
    static final int HTTPS_PORT = WarrenServer.freePort();
    static final int DEAD_PORT = WarrenServer.freePort();
    static final PrivateService NODE = startNode();
    static final TestBroker BROKER = NODE.newVirtualHost();
    static final TestDatabase DATABASE = TestDatabase.create();
    static final Script SCRIPT = Script.setUp(DATABASE);
    static final Proxy BROKER_LINK = new Proxy(BROKER_TLS_PORT);
    static final Proxy DATABASE_LINK = new Proxy(DATABASE.port());
    static final String SMTP_PASSWORD = "mail-secret";
    static final SmtpServer SMTP = new SmtpServer("starttls", "warren", SMTP_PASSWORD);
    static final WarrenServer SERVER = startServer();
    static final Api API = SERVER.api();

    private FaultEnvironment() {}

    static void restoreLinks() {
        BROKER_LINK.restore();
        DATABASE_LINK.restore();
    }

    static JsonObject readiness() {
        return API.as(null).get("/health/ready").json().getJsonArray("checks").getJsonObject(0);
    }

    static void cutBrokerAndAwaitReturn() {
        int before = BROKER_LINK.accepted();
        BROKER_LINK.cut();
        until(() -> BROKER_LINK.accepted() >= before + 2
                && readiness().getJsonObject("data").getString("broker").equals("up"));
    }

    static void awaitRunning(String queue) {
        eventually(() -> assertThat(API.queue(queue).getString("state"))
                .as(() -> API.queue(queue).toString())
                .isEqualTo("running"));
        until(() -> BROKER.consumers(queue) > 0);
    }

    static void awaitWaiting(String queue, String... inCause) {
        eventually(() -> {
            JsonObject status = API.queue(queue);
            assertThat(status.getString("state")).isEqualTo("waiting");
            assertThat(status.getString("cause")).contains(inCause);
        });
    }

    /** Waits until every message of the queue has been taken and answered. */
    static void awaitDrained(String queue) {
        until(() -> BROKER.ready(queue) == 0 && API.queue(queue).getInt("unacked") == 0 && BROKER.ready(queue) == 0);
    }

    static void awaitOneEffectAndNoAttemptSpent(String queue, List<String> ids) {
        ids.forEach(SCRIPT::awaitEffect);
        awaitDrained(queue);
        for (String id : ids) {
            assertThat(SCRIPT.effects(id)).as(id).isEqualTo(1);
            assertThat(API.message(queue, id).getJsonArray("attempts")).as(id).isEmpty();
        }
    }

    private static PrivateService startNode() {
        try {
            PrivateService node = new PrivateService(
                    "rabbitmq",
                    Files.createTempDirectory(Path.of("target").toAbsolutePath(), "rabbitmq"),
                    "listeners.ssl.1 = 127.0.0.1:" + BROKER_TLS_PORT,
                    "ssl_options.certfile = " + TestCertificates.certificate(),
                    "ssl_options.keyfile = " + TestCertificates.key(),
                    "ssl_options.cacertfile = " + TestCertificates.authority());
            Runtime.getRuntime().addShutdownHook(new Thread(node::close));
            node.start();
            return node;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static WarrenServer startServer() {
        DATABASE.execute("create table orders (order_id bigint not null, note text check (note is null))");
        WarrenServer server = new WarrenServer("outages", BROKER, DATABASE.via(DATABASE_LINK.port()))
                .war(Wars.with(Scripted.class))
                .env("JVM_ARGS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m")
                .env("WARREN_BROKER_URI", String.join(",", brokerUris()))
                .env("WARREN_HTTPS_PORT", Integer.toString(HTTPS_PORT))
                .env("WARREN_HTTPS_KEYSTORE_PASSWORD", null)
                .env("WARREN_SMTP_HOST", "localhost")
                .env("WARREN_SMTP_PORT", Integer.toString(SMTP.port()))
                .env("WARREN_SMTP_USER", "warren")
                .env("WARREN_SMTP_PASSWORD", SMTP_PASSWORD)
                .dropIn(
                        "redeploy.xml",
                        "<server><applicationMonitor updateTrigger='polled' pollingRate='200ms'/></server>")
                .settings("warren.tls.ca-file=" + TestCertificates.authority() + "\n" + resource());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            DATABASE.close();
        }));
        return server.start();
    }

    /** Only the last can work. The certificate is not for 127.0.0.1, and nobody has signed the one of Warren's HTTPS. */
    private static List<String> brokerUris() {
        return List.of(
                tlsUri("localhost", DEAD_PORT),
                tlsUri("127.0.0.1", BROKER_TLS_PORT),
                tlsUri("localhost", HTTPS_PORT),
                tlsUri("localhost", BROKER_LINK.port()));
    }

    private static String tlsUri(String host, int port) {
        return BROKER.uriVia(port).replace("amqp:", "amqps:").replace("@127.0.0.1", "@" + host);
    }

    private static String resource() {
        try {
            return Files.readString(Path.of("src/test/resources/outages.properties"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
