package dev.warren.testing;

import dev.warren.testing.app.Scripted;
import dev.warren.testing.timers.TimerCommands;
import dev.warren.testing.typed.TypedHandlers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * One Warren, with the scripted application, for all the tests that do it no harm. Its queues are in the files under
 * src/test/resources/shared-server; a test that counts things uses a queue of its own.
 */
public final class Shared {
    public static final TestBroker BROKER = new TestBroker();
    public static final TestDatabase DATABASE = TestDatabase.create();
    public static final Script SCRIPT = Script.setUp(DATABASE);
    public static final SmtpServer SMTP = new SmtpServer("starttls", "warren", "smtp-password");
    public static final WebhookServer WEBHOOK = new WebhookServer(true);
    public static final OidcProvider PROVIDER = new OidcProvider();
    public static final WarrenServer SERVER = start();
    public static final Api API = SERVER.api();

    private Shared() {}

    /** Waits until all that the broker has confirmed for an unsharded queue is settled. */
    public static void awaitIdle(String queue) {
        // A delivery on its way from the broker is in neither count for a moment, so one look is not enough.
        Waiting.patiently()
                .during(Duration.ofMillis(300))
                .until(() -> BROKER.ready(queue) == 0 && API.queue(queue).getInt("unacked") == 0);
    }

    private static WarrenServer start() {
        StringBuilder settings = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/shared-server"))) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".sql")) {
                    DATABASE.execute(Files.readString(file));
                } else {
                    settings.append(Files.readString(file)).append('\n');
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        WarrenServer server = new WarrenServer("shared", BROKER, DATABASE)
                .war(Wars.with(Scripted.class, TypedHandlers.class, TimerCommands.class))
                .settings(settings.toString())
                .env("WARREN_BROKER_MANAGEMENT_URI", BROKER.managementUri().toString())
                .env("WARREN_TLS_CA_FILE", TestCertificates.authority().toString())
                .env("WARREN_SMTP_HOST", "localhost")
                .env("WARREN_SMTP_PORT", Integer.toString(SMTP.port()))
                .env("WARREN_SMTP_USER", "warren")
                .env("WARREN_SMTP_PASSWORD", "smtp-password")
                .env("WARREN_QUEUE_HOOKS_URL", WEBHOOK.url())
                .env("WARREN_QUEUE_HOOKS_SECRET", WebhookServer.SECRET);
        PROVIDER.configure(server);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            BROKER.close();
            DATABASE.close();
        }));
        return server.start();
    }
}
