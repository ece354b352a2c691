package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.testing.Api;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The console's pages and forms over plain HTTP, with bad input. */
class ConsolePagesIT {
    private static final String QUEUE = "console-bodies";

    private final ConsoleUser admin = ConsoleUser.loggedIn(API, "admin");

    @ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(
            strings = {
                "",
                "/queue?name=script-ordered&span=24h",
                "/discarded",
                "/message?id=none",
                "/pending",
                "/doctor"
            })
    void everyPageHasAStrictPolicyAndIsNotCached(String path) {
        Api.Answer page = admin.get("/console" + path).expect(200);

        assertThat(page.header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "style-src 'self';", "frame-ancestors 'none'");
        assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(page.header("Cache-Control")).isEqualTo("no-store");
    }

    @Test
    void aHugeBodyIsCutOnThePageAndDownloadsWhole() {
        byte[] body = "<html>huge body\n".repeat(1 << 20).getBytes(UTF_8);
        BROKER.publish(
                "",
                QUEUE,
                new AMQP.BasicProperties.Builder()
                        .messageId("huge")
                        .contentType("text/html")
                        .build(),
                body);
        String id = API.awaitDeadLetter(QUEUE, "huge").getString("id");

        Api.Answer page = admin.get("/console/dead-letter?id=" + id).expect(200);
        assertThat(page.bytes().length).isLessThan(200_000);
        assertThat(page.text()).contains("the first 64.0 KiB of 16.0 MiB").doesNotContain("<textarea");
        admin.submit("/console/dead-letter/edit?id=" + id, "body=cut").expect(409);

        Api.Answer download = admin.get("/console/dead-letter/body?id=" + id).expect(200);
        assertThat(Arrays.mismatch(download.bytes(), body)).isEqualTo(-1);
        assertThat(download.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(download.header("Content-Disposition")).startsWith("attachment");
        admin.submit("/console/dead-letter/discard?id=" + id, "").expect(303);
    }

    @Test
    void aBodyThatIsNotTextIsReplacedByAFileByteForByte() {
        API.post("/api/queues/" + QUEUE + "/messages", "café".getBytes(ISO_8859_1), "Idempotency-Key", "latin")
                .expect(202);
        String id = API.awaitDeadLetter(QUEUE, "latin").getString("id");
        assertThat(admin.get("/console/dead-letter?id=" + id).text())
                .contains("63 61 66 e9")
                .doesNotContain("<textarea");

        String file = "thé\r\n\0\n";
        upload(id, file).expect(303);

        assertThat(admin.get("/console/dead-letter/body?edited=true&id=" + id).bytes())
                .isEqualTo(file.getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @CsvSource({
        "queu=console-bodies&limit=9, is unknown",
        "queue=&limit=9, is blank",
        "queue=a&queue=b&limit=9, is given twice",
        "queue=console-bodies, is missing",
        "since=yesterday&limit=9, RFC 3339",
        "ids=1&limit=9, is not an id"
    })
    void aMistypedFilterDiscardsNothing(String form, String cause) {
        assertThat(admin.submit("/console/discard", form).expect(400).text()).contains(cause);
    }

    @Test
    void anActionCoversNoMoreThanItsQuestionCounted() {
        API.publish(QUEUE, "counted-1", "not JSON");
        API.awaitDeadLetter(QUEUE, "counted-1");
        String question =
                admin.get("/console/discard?text=counted-&queue=" + QUEUE).text();
        assertThat(question).contains("Discard 1 dead letter?");
        API.publish(QUEUE, "counted-2", "not JSON");
        API.awaitDeadLetter(QUEUE, "counted-2");
        String form = ConsoleUser.hiddenFields(question, "/console/discard");

        admin.submit("/console/discard", form).expect(303);
        admin.submit("/console/discard", form).expect(303);

        assertThat(API.message(QUEUE, "counted-1").getString("state")).isEqualTo("discarded");
        assertThat(API.message(QUEUE, "counted-2").getString("state")).isEqualTo("dead");
    }

    @Test
    void aFilterIsKeptInTheAddressInAFormThatStaysTrue() {
        assertThat(admin.get("/console/dead-letters?text=&queue=a&since=2h")
                        .expect(303)
                        .header("Location"))
                .matches("/console/dead-letters\\?queue=a&since=20[^&]+Z");
        admin.get("/console/dead-letters?queu=a").expect(400);
    }

    @Test
    void anInvalidTimeIsRefusedBesideTheFilterAsItWasTyped() {
        assertThat(admin.get("/console/discarded?text=needle&since=yesterday")
                        .expect(400)
                        .text())
                .contains("RFC 3339", "value=\"needle\"", "value=\"yesterday\"", "action=\"/console/discarded\"");
    }

    @Test
    void aFullQueueGetsTheSameStatusAsInTheApi() {
        admin.submit("/console/queue/send?name=console-full", "body=1").expect(303);
        admin.submit("/console/queue/send?name=console-full", "body=2").expect(429);
    }

    @Test
    void namesAndIdsMayHoldAnyCharacterOnEveryPage() {
        String queue = "50%;a?b#c d+e&f=g";
        String name = Api.encode(queue);
        String id = Api.encode("../a\\b;ж?#%2F +");
        String sent = admin.submit("/console/queue/send?name=" + name, "body=no&id=" + id)
                .expect(303)
                .header("Location");
        String letter = API.awaitDeadLetter(queue, "../a\\b;ж?#%2F +").getString("id");

        assertThat(admin.get(sent).expect(303).header("Location")).endsWith(letter);
        assertThat(admin.get("/console/dead-letters?queue=" + name + "&text=" + id)
                        .expect(200)
                        .text())
                .contains(letter);
        assertThat(admin.get("/console/discard?queue=" + name + "&text=" + id).text())
                .contains("Discard 1 dead letter?");
        String page = admin.submit("/console/queue/retry-now?name=" + name, "")
                .expect(303)
                .header("Location");
        assertThat(admin.get(page).expect(200).text()).contains("<h1>50%;a?b#c d+e&amp;f=g");
        admin.submit("/console/dead-letter/discard?id=" + letter, "").expect(303);
    }

    @Test
    void aFormThatIsTooLargeOrMalformedIsRefused() {
        admin.post("/console/login", "user=" + "a".repeat(17 << 10)).expect(413);
        admin.submit("/console/queue/send?name=" + QUEUE, "body=caf%E9").expect(400);
        admin.http()
                .post(
                        "/console/dead-letter/upload?id=1",
                        "x",
                        "Cookie",
                        admin.cookie(),
                        "Content-Type",
                        "multipart/form-data")
                .expect(400);
    }

    private Api.Answer upload(String id, String latin1) {
        String form = String.join(
                "\r\n",
                "--cut",
                "Content-Disposition: form-data; name=\"csrf\"\r\n",
                admin.token(),
                "--cut",
                "Content-Disposition: form-data; name=\"file\"; filename=\"new.bin\"",
                "Content-Type: application/octet-stream\r\n",
                latin1,
                "--cut--\r\n");
        return admin.http()
                .post(
                        "/console/dead-letter/upload?id=" + id,
                        form.getBytes(ISO_8859_1),
                        "Cookie",
                        admin.cookie(),
                        "Content-Type",
                        "multipart/form-data; boundary=cut");
    }
}
