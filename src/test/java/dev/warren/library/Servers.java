package dev.warren.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.library.probe.Notes;
import dev.warren.testing.Api;
import dev.warren.testing.Proxy;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Tokens;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.WebhookServer;
import example.manual.Payments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The shop, with the probes added, and the stock WAR beside it on the same broker and database. */
final class Servers implements AutoCloseable {
    static final String AWKWARD_PASSWORD = "a\\b\\\\c//d, e:f $g {h} <ü>&\"";

    final TestBroker broker = new TestBroker();
    final TestDatabase database = TestDatabase.create();
    final Proxy toDatabase = new Proxy(database.port());
    final TestDatabase upgraded = TestDatabase.create();
    final TestDatabase manual = TestDatabase.create();
    final WebhookServer carrier = new WebhookServer();
    final SmtpServer mail = new SmtpServer();
    final Tokens tokens = new Tokens();
    final WarrenServer stock = new WarrenServer("beside-shop", broker, database);
    final WarrenServer shop = new WarrenServer("shop", broker, database);

    ShopBuild build;
    Path shopWar;

    void start() throws IOException {
        stock.settings("""
                warren.queue.restock.handler=none
                warren.queue.remote.handler=none
                warren.queue.remote.bindings=remote-events:remote.*
                warren.publish.max-size=64KiB
                """)
                .env("WARREN_JWT_ISSUER", Tokens.ISSUER)
                .env("WARREN_JWT_KEY", tokens.publicKeyFile(stock.directory()).toString())
                .env("WARREN_HTTPS_KEYSTORE_PASSWORD", null) // the stock key store, without which tokens are not read
                .env("WARREN_VIEWER_PASSWORD", null)
                .env("WARREN_PUBLISHER_PASSWORD", " " + AWKWARD_PASSWORD + "\n")
                .launch();
        build = new ShopBuild();
        shopWar = build.packageShop();
        // In a schema of its own, or the shop's Flyway would find its schema in use.
        database.execute("""
                create schema probe;
                create table probe.note (id text, text text);
                create table probe.purchases (id bigint primary key, email text, amount_cents bigint, state text);
                create table probe.payments (reference text, order_id bigint references probe.purchases);
                alter database %s set search_path = public, probe""".formatted(database.name()));
        Files.copy(ShopBuild.SERVER_XML, shop.directory().resolve("server.xml"), StandardCopyOption.REPLACE_EXISTING);
        Files.delete(shop.directory().resolve("apps/warren.war"));
        JavaArchive probeSettings = ShrinkWrap.create(JavaArchive.class, "probes.jar")
                .addAsManifestResource("library/probes.properties", "microprofile-config.properties");
        ShrinkWrap.createFromZipFile(WebArchive.class, shopWar.toFile())
                .addPackage(Notes.class.getPackage())
                .addPackage(Payments.class.getPackage())
                .addAsLibrary(probeSettings)
                .as(ZipExporter.class)
                .exportTo(shop.directory().resolve("apps/app.war").toFile());
        prepareForVariants();
        shop.env("WARREN_CONFIG", null)
                .env("CALLER_AUTHORIZATION", stock.api().authorization())
                .env("HTTP_PORT", Integer.toString(shop.port()))
                .env("CARRIER_URL", carrier.url())
                .env("WARREN_SMTP_HOST", "127.0.0.1")
                .env("WARREN_SMTP_PORT", Integer.toString(mail.port()))
                .env("WARREN_SMTP_TLS", "none")
                .env("WARREN_MP_REST_URL", stock.api().base())
                .env("WARREN_CLIENT_PASSWORD", AWKWARD_PASSWORD)
                .start();
        stock.awaitReady();
    }

    /** The probes' features, and for each {@link Variant} a folder, libraries and data sources, one behind a proxy. */
    private void prepareForVariants() throws IOException {
        Files.createDirectories(shop.directory().resolve("dropins"));
        shop.dropIn("variants.xml", """
                <server>
                  <featureManager>
                    <feature>mpReactiveMessaging-3.0</feature>
                    <feature>mpRestClient-4.0</feature>
                  </featureManager>
                  <library id="global"><fileset dir="%s" includes="*.jar" excludes="warren-*"/></library>
                  <dataSource jndiName="jdbc/other">
                    <jdbcDriver libraryRef="postgresql"/>
                    <properties.postgresql URL="%s" user="${warren.db.user}" password="${warren.db.password}"/>
                  </dataSource>
                  <dataSource jndiName="jdbc/upgraded">
                    <jdbcDriver libraryRef="postgresql"/>
                    <properties.postgresql URL="%s" user="${warren.db.user}" password="${warren.db.password}"/>
                  </dataSource>
                  <dataSource jndiName="jdbc/manual">
                    <jdbcDriver libraryRef="postgresql"/>
                    <properties.postgresql URL="%s" user="${warren.db.user}" password="${warren.db.password}"/>
                  </dataSource>
                  <applicationMonitor pollingRate="100ms"/>
                </server>
                """.formatted(
                        shopWar.resolveSibling("app/WEB-INF/lib"),
                        database.via(toDatabase.port()).url(),
                        upgraded.url(),
                        manual.url()));
    }

    /** The shop's own API, which has no login. */
    Api shopApi() {
        return shop.api().as(null);
    }

    /** What the probes have committed under that id. */
    List<Object> notes(String id) {
        return database.column("select text from probe.note where id = ?", id);
    }

    String takeText(String queue) {
        return new String(broker.take(queue).getBody(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        shop.close();
        stock.close();
        toDatabase.close();
        mail.close();
        broker.close();
        database.close();
        upgraded.close();
        manual.close();
        carrier.close();
    }
}
