package dev.warren.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PropertiesSyntaxTest {
    private static final String HANDLER = "warren.queue.q.handler=sql\n";
    private static final String SQL = "warren.queue.q.sql=";

    @TempDir
    Path folder;

    static Stream<Arguments> misread() {
        return Stream.of(
                arguments(SQL + "update t \\\n  set s = :s -- why \\\n  where k = :k", "Line 2 of", "-- comment"),
                arguments(SQL + "update t /* it's */ set s = 1 -- a \\\r\n where k = 'x'", "Line 2 of", "-- comment"),
                arguments(SQL + "update t set s = $$'$$ -- a \\\n where k = 'x'", "Line 2 of", "-- comment"),
                arguments(SQL + "select regexp_replace(:s, '\\D', '')", "Line 2 of", "column 47"),
                arguments(SQL + "select 'C:\\temp'", "Line 2 of", "in a string"),
                arguments(SQL + "update t set s = :s \\ \n  where k = :k", "Line 2 of", "space after"),
                arguments(SQL + "update t set s = :s\nwhere k = :k", "Line 3 of", "must end in a backslash"),
                arguments(SQL + "update t set s = :s \\\n\n  where k = :k", "Line 4 of", "must end in a backslash"),
                arguments(SQL + "select 1 \\\nwarren.queue.q.retry=none", "Line 2 of", "the setting below"),
                arguments("mp.other=a \\\nwarren.queue.q.retry=none", "Line 2 of", "the setting below"),
                arguments("warren.queue.q.bindings=a:b,\n  c:d", "Line 3 of", "must end in a backslash"),
                arguments("warren.queue.q.bindings=a:b,\\\n#c:d,\\\ne:f", "Line 3 of", "is no comment"),
                arguments("warren.tls.ca-file=C:\\temp\\new.pem", "Line 2 of", "column 22"),
                arguments("warren.smtp.password=s3cret\\x", "Line 2 of", "backslash"),
                arguments("warren.smtp.password=s3cret\\\n", "Line 2 of", "backslash"),
                arguments("warren.smtp.password=s3cret # the relay's", "Line 2 of", "comment after"),
                arguments("warren.queue.q.name=orders\t#main", "Line 2 of", "comment after"),
                arguments("warren.queue.q.id=/order_id // theirs", "Line 2 of", "comment after"),
                arguments("warren.queue.my queue.handler=none", "Line 2 of", "space in its key"),
                arguments("warren.queue.q.handler=none", "Line 2 of", "sets warren.queue.q.handler twice"),
                arguments("warren.queue.q.name=\"orders\"", "warren.queue.q.name", "in quotes"),
                arguments("warren.queue.q.name=“orders”", "warren.queue.q.name", "in quotes"),
                arguments("warren.smtp.password='s3cret'", "warren.smtp.password", "in quotes"),
                arguments("warren.queue.\"a.b\".handler=none", "\"a.b\"", "needs no quotes"),
                arguments("warren.queue.q.retry=", "warren.queue.q.retry", "none for no retries"),
                arguments("warren.inbox.retention=6M", "warren.inbox.retention", "months"),
                arguments("warren.db.pool.size=200", "has no effect", "WARREN_DB_POOL_SIZE"),
                arguments("WARREN_INBOX_RETENTION=1d", "unknown key", "WARREN_INBOX_RETENTION"));
    }

    @ParameterizedTest
    @MethodSource("misread")
    void whatJavaWouldMisreadIsRefusedInEitherFile(String text, String where, String why) {
        Stream.of(
                        new Sources(folder.resolve("stock")).settingsFile(HANDLER + text),
                        new Sources(folder.resolve("library")).file(Sources.APPLICATION_FILE, HANDLER + text))
                .forEach(sources -> assertThatThrownBy(() -> sources.value("smtp.password"))
                        .isInstanceOf(SettingException.class)
                        .hasMessageContainingAll(where, why)
                        .hasMessageNotContaining("s3cret"));
    }

    @Test
    void aPathThatLooksLikeAUnicodeEscapeIsRefusedByItsLine() {
        assertThatThrownBy(new Sources(folder).settingsFile("warren.tls.ca-file=C:\\users\\me.pem")::read)
                .hasMessageContainingAll("Line 1 of", "Write \\\\ for a backslash");
    }

    static Stream<Arguments> statements() {
        return Stream.of(
                arguments(
                        "update t \\\r\n\tset s = :s /* why */ \\\r\n\twhere k",
                        "update t set s = :s /* why */ where k"),
                arguments("update t set s = 1 -- why\\n\\\n  where k", "update t set s = 1 -- why\nwhere k"),
                arguments("update t set s = '--' \\\n  where k -- why", "update t set s = '--' where k -- why"),
                arguments("select '\\\\D', E'\\n', 'a\\\n\tb', a # b", "select '\\D', E'\n', 'ab', a # b"),
                arguments("select $$a$$, $${1,2}$$, '^a\\\\$'", "select $$a$$, $${1,2}$$, '^a\\$'"),
                arguments("select '\\\\${name}', '\\u00e4' \\\n", "select '${name}', 'ä'"));
    }

    @ParameterizedTest
    @MethodSource("statements")
    void aStatementIsKept(String written, String statement) {
        String text = HANDLER + SQL + written;

        assertThat(new Sources(folder.resolve("stock")).settingsFile(text).statement())
                .isEqualTo(statement);
        assertThat(new Sources(folder.resolve("library"))
                        .file(Sources.APPLICATION_FILE, text)
                        .statement())
                .isEqualTo(statement);
    }

    @Test
    void theApplicationsOwnEntriesAreLeftAlone() {
        Sources sources = new Sources(folder)
                .file(
                        Sources.APPLICATION_FILE,
                        "\uFEFFwarren.smtp.user=zoë\u00a0\r\nshop.path=C:\\shop # here\r\nflag");

        assertThat(sources.value("smtp.user")).isEqualTo("zoë");
    }

    @Test
    void anApplicationsFileInAnotherEncodingIsRefused() {
        Sources sources =
                new Sources(folder).file(Sources.APPLICATION_FILE, "warren.smtp.user=zoë".getBytes(ISO_8859_1));

        assertThatThrownBy(() -> sources.value("smtp.user")).hasMessageContaining("warren.smtp.user is not UTF-8");
    }

    @Test
    void libertysBootstrapFileIsCheckedToo() {
        assertThatThrownBy(new Sources(folder).file("bootstrap.properties", "warren.db.password=a\\b")::read)
                .hasMessageContainingAll("bootstrap.properties", "backslash");
        assertThatThrownBy(new Sources(folder).file("bootstrap.properties", "warren.db.password=ä")::read)
                .hasMessageContainingAll("bootstrap.properties", "\\uXXXX");
    }

    @Property(seed = "4")
    void whatJavaWritesIsReadBack(
            @ForAll @Chars({'a', 'n', '\\', ' ', '#', '!', '=', ':', 'ä', '\''}) @StringLength(max = 12) String inner)
            throws IOException {
        Properties properties = new Properties();
        properties.setProperty("warren.smtp.password", "x" + inner + "x");
        StringWriter text = new StringWriter();
        properties.store(text, null);

        assertThat(PropertiesSyntax.read("file", text.toString(), line -> true)).isEqualTo(properties);
    }

    @Property(seed = "5", tries = 2000)
    void aTextIsRefusedOrReadAsJavaReadsIt(
            @ForAll @Chars({'a', 'u', '\\', ' ', '#', '=', '\n', '\r'}) @StringLength(max = 14) String rest)
            throws IOException {
        String text = "k=" + rest;
        try {
            Map<String, String> read = PropertiesSyntax.read("file", text, line -> true);
            Properties java = new Properties();
            java.load(new StringReader(text));
            java.replaceAll((key, value) -> value.toString().strip());
            assertThat(read).isEqualTo(java);
        } catch (SettingException refused) {
            assertThat(refused).hasMessageStartingWith("Line ");
        }
    }
}
