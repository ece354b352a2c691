package dev.warren.handler;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SERVER;
import static dev.warren.testing.Shared.SMTP;
import static dev.warren.testing.Shared.WEBHOOK;
import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.SmtpServer;
import dev.warren.testing.WebhookServer;
import jakarta.json.JsonObject;
import jakarta.mail.Multipart;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The three handlers on Liberty, from an HTTP publish to the row, the mail or the call. Both destinations need TLS. */
class BuiltInHandlersIT {
    @Test
    void aRefusedRowIsADeadLetterAndItsNeighboursCommit() {
        API.post("/api/queues/stock/batches", """
                {"id": "in", "body": {"item": "nail", "count": 10.0}}
                {"id": "too-many", "body": {"item": "screw", "count": -1}}
                {"id": "more", "body": {"item": "nail", "count": 5}}
                """).expect(202);

        assertThat(API.awaitDeadLetter("stock", "too-many").getString("error")).contains("stock_count_check");
        eventually(() ->
                assertThat(DATABASE.column("select item || count from stock")).containsExactly("nail15"));
        assertThat(SERVER.log()).doesNotContain("screw");
    }

    @Test
    void eachRecipientGetsOneCopyAndAReplayReachesOnlyTheRefusedOne() {
        SMTP.reply("second@example.com", "550 5.1.1 No such user");
        SMTP.reply("third@example.com", "451 4.3.0 Try later");

        API.publish("mail", "three", """
                {"to": ["first@example.com", "second@example.com", "third@example.com"], "text": "Hello"}""");

        JsonObject dead = API.awaitDeadLetter("mail", "three");
        assertThat(dead.getString("reason")).isEqualTo("permanent");
        assertThat(dead.getString("error")).contains("second@example.com", "550");
        assertThat(SMTP.asked()).containsOnlyOnce("first@example.com", "second@example.com");
        assertThat(SMTP.receivedBy("second@example.com")).isEmpty();

        replay(dead, "");
        API.awaitState("mail", "three", "processed");
        assertThat(List.of("first", "second", "third"))
                .allSatisfy(name ->
                        assertThat(SMTP.receivedBy(name + "@example.com")).hasSize(1));
    }

    @Test
    void otherScriptsArriveExactlyOnceTheAddressIsAscii() throws Exception {
        String mail = """
                {"to": "Иван Петров <иван@example.com>", "subject": "你好", "text": "Привет",
                 "attachments": [{"filename": "发票.pdf", "contentType": "application/pdf", "base64": "AP8K"}]}""";

        API.publish("mail", "scripts", mail);
        JsonObject dead = API.awaitDeadLetter("mail", "scripts");
        assertThat(dead.getString("error")).contains("иван@example.com", "not ASCII");
        assertThat(dead.getInt("attemptCount")).isOne();

        replay(dead, mail.replace("иван@", "ivan@"));
        API.awaitState("mail", "scripts", "processed");
        SmtpServer.Received received = SMTP.receivedBy("ivan@example.com").get(0);
        assertThat(new String(received.bytes(), ISO_8859_1)).isASCII();
        MimeMessage message = received.parsed();
        assertThat(((InternetAddress) message.getFrom()[0]).getPersonal()).isEqualTo("Магазин");
        assertThat(((InternetAddress) message.getAllRecipients()[0]).getPersonal())
                .isEqualTo("Иван Петров");
        assertThat(message.getSubject()).isEqualTo("你好");
        Multipart parts = (Multipart) message.getContent();
        assertThat(parts.getBodyPart(0).getContent()).isEqualTo("Привет");
        assertThat(parts.getBodyPart(1).getFileName()).isEqualTo("发票.pdf");
        assertThat(parts.getBodyPart(1).getInputStream()).hasBinaryContent(new byte[] {0, (byte) 0xFF, '\n'});
    }

    @Test
    void mailWaitsOutAnOutageAndSpendsNoAttempt() {
        List<String> ids = IntStream.range(0, 10).mapToObj(i -> "waited-" + i).toList();

        SMTP.stop();
        try {
            ids.forEach(id -> API.publish("mail", id, "{\"to\": \"" + id + "@example.com\", \"text\": \"Hello\"}"));
            eventually(() -> assertThat(API.queue("mail").getString("state")).isEqualTo("waiting"));
            assertThat(API.queue("mail").getString("cause")).contains("SMTP server localhost:" + SMTP.port());
            assertThat(ids)
                    .allSatisfy(id -> assertThat(API.message("mail", id).getJsonArray("attempts"))
                            .isEmpty());
        } finally {
            SMTP.start();
        }

        for (String id : ids) {
            API.awaitState("mail", id, "processed");
            assertThat(API.message("mail", id).getJsonArray("attempts")).isEmpty();
            assertThat(SMTP.receivedBy(id + "@example.com")).hasSize(1);
        }
    }

    @Test
    void aWebhookIsSignedAgainUnderTheSameIdAfterRetryAfter() {
        int before = WEBHOOK.calls().size();
        WEBHOOK.answer(503, "Retry-After", "1");

        API.publish("hooks", "event-1", "{\"name\": \"Привет\"}", "Content-Type", "application/x-www-form-urlencoded");

        API.awaitState("hooks", "event-1", "processed");
        List<WebhookServer.Call> calls = WEBHOOK.calls().stream().skip(before).toList();
        assertThat(calls).hasSize(2).allSatisfy(call -> {
            call.verify();
            assertThat(call.header("Content-Type")).isEqualTo("application/json");
            assertThat(call.header("Warren-Message-Id")).isEqualTo("event-1");
            assertThat(call.body()).asString(UTF_8).isEqualTo("{\"name\": \"Привет\"}");
        });
        assertThat(calls.get(1).header("webhook-id")).isEqualTo(calls.get(0).header("webhook-id"));
        assertThat(calls.get(1).at()).isAfterOrEqualTo(calls.get(0).at().plusSeconds(1));
    }

    private static void replay(JsonObject deadLetter, String newBody) {
        API.post("/api/dead-letters/" + deadLetter.getString("id") + "/replay", newBody)
                .expect(200);
    }
}
