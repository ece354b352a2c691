package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantTest {
    private static final String SECRET = "s3cret";
    private static final String BILLING = """
            warren.access.billing.role = Viewer\r
            warren.access.billing.queues =  invoices ,\u00a0billing.*,,\r
            warren.access.billing.password = s3cret\r
            """;

    @TempDir
    Path folder;

    @Test
    void everySourceReadsAlike() {
        assertThat(Stream.of(
                        new Sources(folder.resolve("a")).settingsFile("\uFEFF" + BILLING),
                        new Sources(folder.resolve("b")).file(Sources.APPLICATION_FILE, BILLING.replace('\u00a0', ' ')),
                        new Sources(folder.resolve("c"))
                                .variable("warren.access.billing.role", "viewer")
                                .variable("warren.access.billing.queues", "invoices,billing.*")
                                .variable("warren.access.billing.password", SECRET),
                        new Sources(folder.resolve("d"))
                                .env("WARREN_ACCESS_BILLING_ROLE", "VIEWER")
                                .env("WARREN_ACCESS_BILLING_QUEUES", "invoices, billing.*")
                                .env("WARREN_ACCESS_BILLING_PASSWORD", SECRET + "\n")))
                .extracting(GrantTest::only)
                .containsOnly(new Grant(
                        "billing",
                        "billing",
                        "viewer",
                        new Destinations(List.of("invoices", "billing.*"), List.of()),
                        SECRET))
                .allSatisfy(grant -> assertThat(grant.toString()).doesNotContain(SECRET));
    }

    @Test
    void theEnvironmentAddsToANameInTheFile() {
        Grant grant = only(new Sources(folder)
                .settingsFile("warren.access.ann.lee@example.com.role=admin")
                .env("WARREN_ACCESS_ANN_LEE_EXAMPLE_COM_PASSWORD", SECRET));

        assertThat(grant)
                .isEqualTo(new Grant("ann.lee@example.com", "ann.lee@example.com", "admin", Destinations.ALL, SECRET));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.queues=x                                | warren.access.a.role is not set
            a.role=owner                              | one of admin, viewer, publisher
            a.role=admin,viewer                       | one of admin, viewer, publisher
            a.role=admin;a.queue=x                    | unknown key warren.access.a.queue.
            a.role=admin;a.pasword=s3cret             | unknown key warren.access.a.pasword.
            role=admin                                | unknown key warren.access.role.
            a.role=admin;a.queues=                    | warren.access.a.queues is empty
            a.role=admin;a.password=                  | warren.access.a.password is empty
            a.role=admin;a.password="s3cret"          | is in quotes
            a.role=admin;a.password=s3cret${          | names no setting
            a.role=admin;a.exchanges= , ,             | names with commas between them
            a.role=admin;a.queues="x", "y"            | no quotes or brackets
            a.role=admin;a.queues=[x, y]              | no quotes or brackets
            a.role=admin;a.queues=warren.dead         | begins with warren.
            a.role=admin;a.name=x:y;a.password=s3cret | with a colon
            viewer.queues=x                           | /metrics
            viewer.role=admin                         | built-in
            Viewer.role=viewer;Viewer.queues=x        | built-in
            a.name=admin;a.role=admin                 | built-in
            admin.password=s3cret                     | WARREN_ADMIN_PASSWORD
            a.role=admin;a.password=s3cret;b.role=admin;b.name=A;b.password=s3cret | both have a password
            """)
    void aWrongSettingIsNamedWithoutThePassword(String lines, String message) {
        Sources sources = new Sources(folder).settingsFile("warren.access." + lines.replace(";", "\nwarren.access."));

        assertThatThrownBy(sources::read)
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void aMisspeltLimitInTheEnvironmentIsRefused() {
        Sources sources =
                new Sources(folder).env("WARREN_ACCESS_A_ROLE", "admin").env("WARREN_ACCESS_A_QUEUE", "x");

        assertThatThrownBy(sources::read).hasMessageContaining("unknown key WARREN_ACCESS_A_QUEUE.");
    }

    @Test
    void theBuiltInPublisherCanBeLimited() {
        assertThat(new Sources(folder)
                        .env("WARREN_ACCESS_PUBLISHER_QUEUES", "x")
                        .read()
                        .grants())
                .filteredOn(grant -> !grant.destinations().hasAll())
                .containsExactly(new Grant(
                        "publisher", "publisher", "publisher", new Destinations(List.of("x"), List.of()), null));
    }

    @Property(seed = "15", tries = 3_000)
    void aStarIsTheOnlyWildcard(
            @ForAll @Chars({'a', '.', '*'}) @StringLength(max = 6) String pattern,
            @ForAll @Chars({'a', '.', 'A'}) @StringLength(max = 6) String name) {
        assertThat(new Destinations(List.of(pattern), List.of()).hasQueue(name))
                .isEqualTo(name.matches(pattern.replace(".", "\\.").replace("*", ".*")));
    }

    private static Grant only(Sources sources) {
        List<Grant> grants = sources.read().grants().stream()
                .filter(grant -> !grant.isBuiltIn())
                .toList();
        assertThat(grants).hasSize(1);
        return grants.get(0);
    }
}
