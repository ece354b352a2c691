package dev.warren.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.matrix.app.Purchases;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import dev.warren.testing.Wars;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HibernateVariant {
    @AutoClose
    private final TestBroker broker = new TestBroker();

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final Scenario scenario = new Scenario("hibernate", broker, database);

    @TempDir
    Path folder;

    @Test
    void itWorksWithSchemaValidationAndSchemaGeneration() throws Exception {
        // Under another name than the stock one, so that Warren checks the unit as it does an application's.
        scenario.server
                .dropIn("shop.xml", """
                        <server>
                          <dataSource id="warren" jndiName="jdbc/shop"/>
                          <library id="hibernate"><fileset dir="%s" includes="*.jar"/></library>
                          <webApplication id="warren"><classloader commonLibraryRef="postgresql,hibernate"/></webApplication>
                        </server>""".formatted(Waiting.setting("WARREN_TEST_HIBERNATE")))
                .env("WARREN_DATASOURCE", "jdbc/shop");

        // Hibernate validates before Warren has made its tables.
        scenario.server.war(war(Map.of(
                "hibernate.hbm2ddl.auto",
                "validate",
                "hibernate.enhancer.enableDirtyTracking",
                "false",
                "hibernate.enhancer.enableLazyInitialization",
                "false")));
        assertThat(scenario.run()).contains("org.hibernate");
        assertThat(scenario.server.log()).doesNotContain("InboxEntry");
        scenario.server.stop();

        // This time with the enhancer on, as it is by default.
        List<Object> ids = inbox();
        scenario.server
                .war(war(Map.of("jakarta.persistence.schema-generation.database.action", "drop-and-create")))
                .start();
        assertThat(database.number("select count(*) from purchase")).isZero();
        assertThat(inbox()).isNotEmpty().isEqualTo(ids);
        assertThat(scenario.server.log()).doesNotContain("inbox_entry");
        scenario.server.api().publish("shop.orders", "later", "{\"cents\": 1, \"failsOnce\": false}");
        scenario.server.api().awaitState("shop.orders", "later", "processed");
    }

    private List<Object> inbox() {
        return database.column("select queue || message_key::text || processed_at from warren.inbox order by 1");
    }

    private Path war(Map<String, String> properties) {
        String elements = properties.entrySet().stream()
                .map(one -> "<property name='%s' value='%s'/>".formatted(one.getKey(), one.getValue()))
                .collect(Collectors.joining());
        String unit = "WEB-INF/classes/META-INF/persistence.xml";
        WebArchive archive = Wars.archiveWith(Purchases.class);
        archive.delete(unit);
        archive.add(new StringAsset("""
                <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
                  <persistence-unit name="shop">
                    <provider>org.hibernate.jpa.HibernatePersistenceProvider</provider>
                    <jta-data-source>jdbc/shop</jta-data-source>
                    <mapping-file>META-INF/warren-orm.xml</mapping-file>
                    <properties>%s</properties>
                  </persistence-unit>
                </persistence>""".formatted(elements)), unit);
        Path file = folder.resolve("shop.war");
        archive.as(ZipExporter.class).exportTo(file.toFile(), true);
        return file;
    }
}
