package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.library.Variant.unit;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import example.variants.Handling;
import example.variants.NoScope;
import example.variants.OwnAudit;
import example.variants.SuppliedUnit;
import example.variants.Unscanned;
import example.variants.WrongSignature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What start-up says of an application that has the library. */
abstract class StartUpCases {
    private static final String ON_SHOP = "warren.datasource=jdbc/shop";
    private static final Path SHOP_MIGRATION = ShopBuild.SOURCE.resolve("src/main/resources/db/migration/V1__shop.sql");

    @Test
    void aUnitWithoutTheMapping() throws IOException {
        refused(
                new Variant(servers, "unmapped", ON_SHOP).units(unit("main", "jdbc/shop", false)),
                "Add <mapping-file>META-INF/warren-orm.xml</mapping-file>");
    }

    @Test
    void aUnitOnAnotherDataSource() throws IOException {
        refused(
                new Variant(servers, "apart", ON_SHOP).units(unit("main", "jdbc/other", true)),
                "the same as warren.datasource, which is jdbc/shop");
    }

    @Test
    void aMigrationThatFlywayWouldPassOver() throws IOException {
        refused(
                new Variant(servers, "misnamed", "warren.migrations=tables")
                        .units(unit("main", "jdbc/shop", true))
                        .file("tables/V2_orders.sql", "select 1"),
                "V2_orders.sql");
    }

    @Test
    void twoUnitsAndNoProducer() throws IOException {
        refused(
                new Variant(servers, "undecided", ON_SHOP).units(twoUnits("jdbc/shop")),
                "one @Produces @WarrenUnit EntityManager");
    }

    @Test
    void aWrongSignature() throws IOException {
        refused(
                new Variant(servers, "signature", ON_SHOP, WrongSignature.class),
                "example.variants.WrongSignature.answer must return void");
    }

    @Test
    void handlersThatCdiDoesNotDiscover() throws IOException {
        refused(
                new Variant(servers, "undiscovered", ON_SHOP, NoScope.class).jarWithoutDiscovery(Unscanned.class),
                "No CDI bean has the @Handles method example.variants.NoScope.handle, example.variants.Unscanned.handle");
    }

    @Test
    void aHandlerAndNoBroker() throws IOException {
        refused(
                new Variant(servers, "brokerless", "warren.broker.uri=", WrongSignature.class),
                "WARREN_BROKER_URI is not set, and example.variants.WrongSignature has a @Handles method");
    }

    @Test
    void aSuppliedUnitIsUsedAndAnOutageAtStartUpIsWaitedOut() throws IOException {
        servers.toDatabase.refuse();
        String settings = "warren.migrations=tables\nwarren.errors.log=full\nwarren.queue.variant.retry=none";
        try (Variant variant = new Variant(servers, "supplied", settings, SuppliedUnit.class, Handling.class)
                .units(twoUnits("jdbc/other"))
                .file("tables/afterMigrate.sql", "insert into probe.note values ('migrated', 'after the outage')")
                .file("tables/V1__shop.sql", Files.readString(SHOP_MIGRATION))) {
            assertThat(variant.deploy()).as(variant::log).isTrue();
            until(() -> variant.log().contains("The database cannot be used"));
            servers.toDatabase.restore();

            until(() -> variant.log().contains("The database is up")
                    && variant.log().contains("has started"));
            servers.broker.publish("variant", "supplied", "handled");
            eventually(() -> assertThat(servers.notes("supplied")).containsExactly("handled"));
            assertThat(servers.notes("migrated")).contains("after the outage");

            servers.broker.publish("variant", "refused", "\0");
            until(() -> variant.log().matches("(?s).*message refused: [^\n]*0x00.*at example.variants.Handling.*"));
        } finally {
            servers.toDatabase.restore();
        }
    }

    @Test
    void theApplicationsMigrationsAndSchemaGenerationLeaveWarrensTablesAlone() throws IOException {
        servers.upgraded.installFirstRelease();
        servers.upgraded.execute("insert into warren.inbox values ('orders', 'old-id', 1)");
        String generating = unit("main", "jdbc/upgraded", true).replace("</persistence-unit>", """
                <properties>
                  <property name='jakarta.persistence.schema-generation.database.action' value='drop-and-create'/>
                </properties></persistence-unit>""");

        for (String name : List.of("first-start", "second-start")) {
            try (Variant variant =
                    new Variant(servers, name, "warren.datasource=jdbc/upgraded", OwnAudit.class).units(generating)) {
                assertThat(variant.deploy()).as(variant::log).isTrue();
                until(() -> variant.log().contains("The database is up"));
            }
        }

        assertThat(servers.upgraded.column("select actor from public.audit")).containsExactly("shop", "shop");
        assertThat(servers.upgraded.column("select actor from warren.audit")).isEmpty();
        assertThat(servers.upgraded.column("select queue from warren.inbox_entry"))
                .containsExactly("orders");
    }

    private static String[] twoUnits(String dataSource) {
        return new String[] {unit("reports", dataSource, false), unit("main", dataSource, true)};
    }

    private static void refused(Variant variant, String advice) throws IOException {
        try (variant) {
            assertThat(variant.deploy()).as(variant::log).isFalse();
            assertThat(variant.log()).contains("Warren cannot start.", advice);
        }
    }
}
