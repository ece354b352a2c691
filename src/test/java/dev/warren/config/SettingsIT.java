package dev.warren.config;

import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Liberty's own config sources, in an environment such as Docker and Kubernetes give. */
class SettingsIT {
    private static final String VARIABLE = "<server><variable name='%s' value='sql'/></server>";

    @Test
    void aMisspeltVariableStopsStartUpAndTheRightOneWorksWithEveryOtherSource(@TempDir Path folder) throws IOException {
        try (TestBroker broker = new TestBroker();
                TestDatabase database = TestDatabase.create();
                WarrenServer server = new WarrenServer("settings", broker, database)) {
            database.execute("create table phone (id int, digits text); insert into phone values (1), (2)");
            Path hosts = Files.writeString(
                    folder.resolve("hosts"),
                    "127.0.0.1 localhost shop_rabbit_1 "
                            + InetAddress.getLocalHost().getHostName());
            server.war(warWithSettings(folder))
                    .env("JVM_ARGS", WarrenServer.QUICK_JVM + " -Djdk.net.hosts.file=" + hosts)
                    .env("WARREN_BROKER_URI", broker.uri().replace("@127.0.0.1", "@shop_rabbit_1"))
                    .env(
                            "WARREN_BROKER_MANAGEMENT_URI",
                            broker.managementUri().toString().replace("@127.0.0.1", "@shop_rabbit_1"))
                    .env("WARREN_SERVICE_HOST", "127.0.0.1")
                    .env("WARREN_PORT", "tcp://127.0.0.1:9080")
                    .env("WARREN_VERSION", "1")
                    .env("WARREN_QUEUE_DEFAULTS_RETRY", "none")
                    .settings("warren.queue.phones.bindings=\"Shop.Contracts:PhoneChanged\":#");

            server.dropIn("queue.xml", VARIABLE.formatted("warren.queue.phones.handlr"))
                    .launch();
            assertThat(server.awaitExit()).isEqualTo(78);
            assertThat(server.console()).contains("unknown key warren.queue.phones.handlr");

            server.dropIn("queue.xml", VARIABLE.formatted("warren.queue.phones.handler"))
                    .start();
            server.api()
                    .post(
                            "/api/exchanges/Shop.Contracts:PhoneChanged/messages",
                            "{\"id\": 1, \"phone\": \"+49 30-12\"}")
                    .expect(202);

            eventually(() -> assertThat(database.column("select coalesce(digits, '') from phone order by id"))
                    .containsExactly("493012", ""));
            assertThat(server.api().queue("phones").getJsonObject("settings").getString("retry"))
                    .isEqualTo("none");
            assertThat(server.api().get("/api/doctor").expect(200).text()).doesNotContain("management API");
            assertThat(server.console().lines().filter(line -> line.contains("not a setting")))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("WARREN_VERSION"));
        }
    }

    private static Path warWithSettings(Path folder) {
        Path war = folder.resolve("warren.war");
        JavaArchive settings = ShrinkWrap.create(JavaArchive.class, "settings.jar")
                .addAsManifestResource(
                        new StringAsset("warren.queue.phones.sql-file=phones.sql"), "microprofile-config.properties")
                .addAsManifestResource(new StringAsset("""
                        update phone
                        set digits = regexp_replace(:phone, '\\D', $$$$, 'g') -- why
                        where id = :id;
                        """), "phones.sql");
        ShrinkWrap.createFromZipFile(WebArchive.class, Wars.STOCK.toFile())
                .addAsLibrary(settings)
                .as(ZipExporter.class)
                .exportTo(war.toFile());
        return war;
    }
}
