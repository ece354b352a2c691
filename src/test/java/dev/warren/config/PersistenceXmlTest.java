package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PersistenceXmlTest {
    private static final String MAPPING = "<mapping-file> META-INF/warren-orm.xml </mapping-file>";

    @TempDir
    Path folder;

    @Test
    void theDataSourceIsThatOfTheUnitWithTheMapping() {
        Sources sources = units(unit("jdbc/reports", "<!--" + MAPPING + "-->"), unit("\r\n jdbc/shop\r\n", MAPPING));

        assertThat(sources.read().dataSource()).isEqualTo("jdbc/shop");
        assertThat(sources.env("WARREN_DATASOURCE", "jdbc/named").read().dataSource())
                .isEqualTo("jdbc/named");
    }

    @Test
    void whereTheUnitsDoNotTellItIsTheDefault() {
        assertThat(new Sources(folder).read().dataSource()).isEqualTo("jdbc/warren");
        assertThat(units(unit("jdbc/a", MAPPING), unit("jdbc/b", MAPPING))
                        .read()
                        .dataSource())
                .isEqualTo("jdbc/warren");
        assertThat(units(unit("java:comp/env/alias", MAPPING)).read().dataSource())
                .isEqualTo("jdbc/warren");
    }

    @Test
    void aBrokenFileIsNamed() {
        assertThatThrownBy(units("<persistence-unit>")::read).hasMessageContaining("persistence.xml cannot be read");
    }

    private Sources units(String... units) {
        return new Sources(folder)
                .file(
                        "META-INF/persistence.xml",
                        "\uFEFF<persistence xmlns='https://jakarta.ee/xml/ns/persistence'>" + String.join("", units)
                                + "</persistence>");
    }

    private static String unit(String dataSource, String mapping) {
        return "<persistence-unit><jta-data-source>" + dataSource + "</jta-data-source>" + mapping
                + "</persistence-unit>";
    }
}
