package dev.warren.binding;

import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.ContentEncoding;
import dev.warren.message.Envelope;
import dev.warren.message.Pack;
import dev.warren.testing.Script;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.bodies.Parcels;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application with its own Jsonb and an XML format, which gets compressed bodies in the smallest heap. */
class BodiesIT {
    private static final TestBroker BROKER = new TestBroker();
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final SmtpServer SMTP = new SmtpServer();
    private static WarrenServer server;

    @BeforeAll
    static void start() {
        DATABASE.execute("create table sizes (n int, size int)");
        server = new WarrenServer("bodies", BROKER, DATABASE)
                .war(Wars.with(Parcels.class))
                .dropIn(
                        "xml.xml",
                        "<server><featureManager><feature>xmlBinding-4.0</feature></featureManager></server>")
                .env("JVM_ARGS", WarrenServer.QUICK_JVM + " -Xmx256m -Xmn64m")
                .env("WARREN_SMTP_HOST", "localhost")
                .env("WARREN_SMTP_PORT", Integer.toString(SMTP.port()))
                .env("WARREN_SMTP_TLS", "none")
                .settings("""
                        warren.queue.texts.workers=16
                        warren.queue.mail.handler=email
                        warren.queue.mail.from=shop@example.com
                        warren.queue.sizes.handler=sql
                        warren.queue.sizes.id=/n
                        warren.queue.sizes.sql=insert into sizes values (:n, length(:text))
                        """)
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
        SMTP.close();
        BROKER.close();
        DATABASE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/json        | UTF-8         | {"weight_grams":5}                            | {"weight_grams":5}
            application/json        | gzip, UTF-8   | {"weightGrams":"5.0"}                         | {"weight_grams":5}
            Text/XML; charset=utf-8 | deflate:UTF-8 | <parcel><weightGrams>5</weightGrams></parcel> | <weightGrams>5<
            """)
    void readsAndWritesInTheApplicationsFormats(String type, String encoding, String body, String written)
            throws IOException {
        String queue = Script.id("out");
        BROKER.with(channel -> channel.queueDeclare(queue, true, false, false, null));

        publish("parcels", queue, type, encoding, body);

        until(() -> BROKER.ready(queue) == 1);
        byte[] content =
                new GZIPInputStream(new ByteArrayInputStream(BROKER.take(queue).getBody())).readAllBytes();
        assertThat(new String(content, UTF_8)).contains(written);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/json | {"weight_grams":5.5}                           | weight_grams must be a whole number
            application/xml  | <parcel>                                       | as Parcel from application/xml
            application/xml  | <parcel><weightGrams>-5</weightGrams></parcel> | must be greater than 0
            """)
    void aBodyThatDoesNotFitIsADeadLetterAtOnce(String type, String body, String error) {
        String id = Script.id("bad");

        publish("parcels", id, type, "gzip", body);

        JsonObject letter = server.api().awaitDeadLetter("parcels", id);
        assertThat(letter.getString("reason")).isEqualTo("permanent");
        assertThat(letter.getString("error")).contains(error);
    }

    @Test
    void aCompressedMailIsSent() {
        publish("mail", "m", null, "x-gzip", "{\"to\":\"a@example.com\",\"subject\":\"Hi\",\"text\":\"Hello\"}");

        until(() -> SMTP.receivedBy("a@example.com").size() == 1);
    }

    /** Together they expand to more than the heap. */
    @Test
    void smallBodiesThatExpandALotFitTheHeap() {
        byte[] large = compress("gzip", "x".repeat(15 << 20));
        Envelope shared = new Envelope(
                "", "texts", TestBroker.persistent().contentEncoding("gzip").build(), new byte[0]);
        Envelope pack = Pack.of(
                shared,
                IntStream.range(0, 18)
                        .mapToObj(i -> new Pack.Member("text-" + i, "", large))
                        .toList());
        BROKER.publish("", "texts", pack.properties(), pack.body());
        for (int n = 0; n < 4; n++) {
            publish("sizes", null, null, "gzip", "{\"n\":" + n + ",\"text\":\"" + "x".repeat(15 << 20) + "\"}");
        }
        publish("texts", "too-large", null, "gzip", "x".repeat(17 << 20));

        assertThat(server.api().awaitDeadLetter("texts", "too-large").getString("error"))
                .contains("limit of 16 MiB");
        until(() -> DATABASE.number(
                        "select count(*) from warren.inbox where queue in ('texts', 'sizes') and body_hash is not null")
                == 22);
        assertThat(DATABASE.column("select distinct size from sizes")).isEqualTo(List.of(15 << 20));
        assertThat(DATABASE.number("select count(*) from warren.held where queue in ('texts', 'sizes')"))
                .isOne();
        assertThat(server.log()).doesNotContain("OutOfMemoryError");
    }

    private static void publish(String queue, String id, String type, String encoding, String body) {
        BROKER.publish(
                "",
                queue,
                TestBroker.persistent()
                        .messageId(id)
                        .contentType(type)
                        .contentEncoding(encoding)
                        .build(),
                compress(encoding, body));
    }

    private static byte[] compress(String encoding, String body) {
        return ContentEncoding.of(encoding).compress(body.getBytes(UTF_8));
    }
}
