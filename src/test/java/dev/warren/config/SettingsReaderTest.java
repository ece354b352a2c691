package dev.warren.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsReaderTest {
    private static final String SQL_QUEUE = "warren.queue.q.handler=sql\n";

    @TempDir
    Path folder;

    private Sources sources;

    @BeforeEach
    void noSettings() {
        sources = new Sources(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "warren.inbox.retension",
                "warren.queue.orders.wrokers",
                "warren.queue.orders.Workers",
                "warren.queue.orders.max.length",
                "warren.queue.orders.sql",
                "warren.queues.orders.workers",
                "warren.retention",
                "Warren.inbox.retention",
                "waren.inbox.retention",
                "warren-queue.orders.workers"
            })
    void aMisspeltKeyIsNamedInEverySource(String key) {
        Stream.of(
                        new Sources(folder.resolve("a")).settingsFile(key + "=1"),
                        new Sources(folder.resolve("b")).file(Sources.APPLICATION_FILE, key + "=1"),
                        new Sources(folder.resolve("c")).variable(key, "1"))
                .forEach(source ->
                        assertThatThrownBy(() -> source.read("orders")).hasMessageContaining("unknown key " + key));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WARREN_INBOX_RETENSION",
                "WARREN_QUEUE_ORDERS_WROKERS",
                "WARREN_QUEUE_ODRERS_WORKERS",
                "WARREN_QEUE_ORDERS_WORKERS",
                "WARREN_QUEUE_DEFAULTS_WROKERS",
                "WARREN_STMP_HOST",
                "WARREN_DB_PASSWORD_FILE",
                "WARREN_DB_PORT",
                "WARREN_CONFIG_FILE",
                "WARERN_INBOX_RETENTION"
            })
    void aMisspeltVariableIsNamed(String name) {
        assertThatThrownBy(() -> sources.env(name, "1").read("orders")).hasMessageContaining("unknown key " + name);
    }

    @Test
    void variablesOfOtherProgramsAndThoseThatAValueNamesPass() {
        Stream.of("""
                        HOME TOOLS RABBITMQ CONFIG TEST_DB_URL BROKER_PASSWORD MP_REST_URL VERSION DB_URL HTTP_PORT
                        SERVICE_HOST SERVICE_PORT SERVICE_PORT_HTTP PORT PORT_9080_TCP PORT_9080_TCP_ADDR
                        DB_SERVICE_HOST DB_PORT DB_PORT_5432_TCP_PROTO SMTP_RELAY_SECRET""".split("\\s")).forEach(name -> sources.env("WARREN_" + name, "x"));
        sources.settingsFile("relay=mail\nwarren.smtp.password=${relay}-${WARREN_SMTP_RELAY_SECRET}")
                .file(Sources.APPLICATION_FILE, "warren/mp-rest/url=http://host\nwarranty.db.url=x");

        assertThat(sources.value("smtp.password")).isEqualTo("mail-x");
    }

    @Test
    void everyVariableOfTheStockServerIsKnown() throws IOException {
        StringBuilder xml = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of("liberty"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".xml")).toList()) {
                xml.append(Files.readString(file));
            }
        }
        Pattern.compile("(?:name=\"|\\$\\{)(warren\\.[\\w.-]+)")
                .matcher(xml)
                .results()
                .forEach(variable -> sources.variable(variable.group(1), "1"));

        assertThat(sources.value("db.url")).isEqualTo("1");
    }

    @Test
    void theEnvironmentReachesLabelsWithDotsAndDashes() {
        Settings settings = sources.settingsFile("warren.queue.shop.task-list.handler=none")
                .env("WARREN_QUEUE_SHOP_TASK_LIST_HANDLER", "email")
                .env("WARREN_QUEUE_SHOP_TASK_LIST_MAX_LENGTH", "5")
                .env("WARREN_QUEUE_MAIL_HANDLER", "none")
                .env("WARREN_QUEUE_JAVA_ORDERS_WORKERS", "2")
                .env("WARREN_QUEUE_DEFAULTS_WORKERS", "3")
                .env("WARREN_QUEUE_DEFAULTS_HANDLER", "none")
                .read("java-orders");

        assertThat(settings.queues()).map(QueueSettings::name).containsExactly("mail", "shop.task-list");
        assertThat(settings.queues().get(1).given())
                .isEqualTo(QueueDefaultsTest.pairs("", "handler=email;max-length=5;workers=3"));
        assertThat(settings.javaQueue("java-orders").workers()).isEqualTo(2);
    }

    @Test
    void aVariableThatFitsTwoQueuesIsRefused() {
        sources.env("WARREN_QUEUE_A_B_WORKERS", "1");

        assertThatThrownBy(() -> sources.read("a-b", "a.b"))
                .hasMessageContaining("would set warren.queue.a-b.workers and warren.queue.a.b.workers");
    }

    @Test
    void aVariablesNameWorksInServerXml() {
        assertThat(sources.variable("WARREN_INBOX_RETENTION", "1d").read().inboxRetention())
                .hasDays(1);
    }

    @Test
    void theActiveProfileAddsAndOverrides() {
        sources.settingsFile("""
                warren.inbox.retention=1d
                %dev.warren.inbox.retention=2d
                %prod.warren.inbox.retention=3d
                %dev.warren.queue.scratch.handler=none
                %prod.warren.queue.real.handler=none
                """).env("MP_CONFIG_PROFILE", "dev");

        assertThat(sources.read().inboxRetention()).hasDays(2);
        assertThat(sources.read().queues()).map(QueueSettings::name).containsExactly("scratch");
        assertThatThrownBy(sources.env("_DEV_WARREN_INBOX_RETENSION", "1d")::read)
                .hasMessageContaining("WARREN_INBOX_RETENSION");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pa$$word", "a\\$b\\,c\\", "$", "a #b", "$${x}"})
    void aPasswordInTheEnvironmentIsKept(String password) {
        sources.env("WARREN_SMTP_PASSWORD", password).env("WARREN_CLIENT_PASSWORD", password);

        assertThat(sources.value("smtp.password")).isEqualTo(password);
        assertThat(new ConfigValues(sources.config()).value("warren.client.password"))
                .isEqualTo(password);
    }

    @Test
    void referencesAreReplaced() {
        sources.settingsFile("""
                warren.smtp.host=${RELAY:${warren.smtp.user}.example.com}
                warren.smtp.user=${ABSENT:}${NAME}
                warren.smtp.password=${SECRET}
                """).env("NAME", "mail").env("RELAY", "").env("SECRET", "\"a$$${b:c}\"");

        assertThat(sources.value("smtp.host")).isEqualTo("mail.example.com");
        assertThat(sources.value("smtp.password")).isEqualTo("\"a$$${b:c}\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${ABSENT}", "${EMPTY}", "${ABSENT:-a}", "a${b", "${\"a\":1}", "${warren.queue.q.name}"})
    void aReferenceThatLeadsNowhereIsRefused(String value) {
        sources.settingsFile("warren.queue.q.name=" + value).env("EMPTY", "");

        assertThatThrownBy(sources::read).hasMessageStartingWith("warren.queue.q.name has a ${...}");
    }

    @Test
    void aCommentInAStatementThatXmlOrYamlMayHaveJoinedIsRefused() {
        String joined = "update t set s = :s -- why where k = :k\n";
        sources.settingsFile(SQL_QUEUE + "warren.queue.q.sql=${STATEMENT}");

        assertThatThrownBy(sources.env("STATEMENT", joined)::read).hasMessageContaining("ends in a -- comment");
        assertThatThrownBy(sources.variable("warren.queue.q.sql", joined)::read)
                .hasMessageContaining("ends in a -- comment");
        assertThat(sources.variable("warren.queue.q.sql", "select -- why\n1").statement())
                .isEqualTo("select -- why\n1");
    }

    @Test
    void aStatementsFileIsTakenAsItIs() {
        String statement = "update t -- why\nset s = '\\D ${a} $$ ä'\nwhere k = :k";
        sources.file("sql/q.sql", "\uFEFF" + statement.replace("\n", "\r\n") + "\r\n");

        assertThat(sources.file(Sources.APPLICATION_FILE, SQL_QUEUE + "warren.queue.q.sql-file=../sql/q.sql")
                        .statement())
                .isEqualTo(statement);
        assertThat(sources.settingsFile("warren.queue-defaults.sql=select 1\nwarren.queue.q.sql-file=sql/q.sql")
                        .statement())
                .isEqualTo(statement);
        assertThat(sources.env("WARREN_QUEUE_Q_SQL_FILE", "./sql/q.sql").statement())
                .isEqualTo(statement);
    }

    @Test
    void aStatementsFileThatCannotBeUsedSaysWhy() {
        sources.env("WARREN_QUEUE_Q_HANDLER", "sql").env("WARREN_QUEUE_Q_SQL_FILE", "q.sql");

        assertThatThrownBy(sources::read).hasMessageContainingAll("WARREN_QUEUE_Q_SQL_FILE", "must be absolute");
        assertThatThrownBy(sources.settingsFile("")::read)
                .hasMessageContainingAll(folder.resolve("q.sql").toString(), "does not exist");
        assertThatThrownBy(sources.file("q.sql", "\n")::read).hasMessageContaining("empty");
        assertThatThrownBy(sources.file("q.sql", new byte[] {(byte) 0xe4})::read)
                .hasMessageContaining("save it as UTF-8");
        assertThatThrownBy(sources.file("q.sql", "select 1").settingsFile("warren.queue.q.sql=select 2")::read)
                .hasMessageContaining("Both warren.queue.q.sql and warren.queue.q.sql-file");
    }

    @Test
    void anApplicationWithTheClientAloneHasItsKeysChecked() {
        sources.env("WARREN_BROKER_URI", "").variable("warren.client.pasword", "x");

        assertThat(Settings.namesBrokerOrQueue(sources.config())).isFalse();
        assertThatThrownBy(() -> Settings.checkClientOnly(sources.config()))
                .hasMessageContaining("unknown key warren.client.pasword");
        assertThat(Settings.namesBrokerOrQueue(
                        sources.env("WARREN_QUEUE_A_HANDLER", "none").config()))
                .isTrue();
    }
}
