package dev.warren.handler.email;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.handler.Jobs;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.Properties;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From JSON to the bytes of a mail, and back. */
class MailTest {
    private static final Session SESSION = Session.getInstance(new Properties());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "subjct": "x"                                        | "subjct" is unknown
            "from": "boss@example.com"                           | "from" is unknown
            "subject": 5                                         | "subject" must be a string
            "subject": "a\\r\\nBcc: x@example.com"               | "subject" has a line break
            "html": "\\ud83d"                                    | surrogate
            "cc": "a@example.com\\r\\nDATA"                      | "cc" has a line break
            "cc": "=?utf-8?q?a=0D=0Ab?= <a@example.com>"         | "cc" has a line break
            "cc": [5]                                            | "cc" must be a string
            "cc": "Doe, Jo <jo@example.com>"                     | name@domain
            "cc": "a@example.com b@example.com"                  | bad address
            "cc": "team: a@example.com;"                         | name@domain
            "cc": "a@"                                           | bad address
            "cc": "Jo <jo@example.com"                           | bad address
            "cc": "<a@example.com> <b@example.com>"              | bad address
            "cc": "иван@example.com"                             | before the @ is not ASCII
            "cc": "a@straße.example"                             | xn--
            "headers": {"bcc": "x@example.com"}                  | "headers.bcc" is not allowed
            "headers": {"Message-ID": "<a@b>"}                   | is not allowed
            "headers": {"Content-Type": "text/html"}             | is not allowed
            "headers": {"To ": "x"}                              | not a header name
            "headers": {"X-A": "a\\nTo: x"}                      | line break
            "headers": []                                        | must be a JSON object
            "attachments": [{"base64": ""}]                      | filename
            "attachments": [{"filename": "a"}]                   | base64" is missing
            "attachments": [{"filename": "a", "base64": "a*=="}] | not Base64
            "attachments": [{"filename": "a", "path": "b"}]      | path" is unknown
            "attachments": [{"filename": "a", "contentType": "pdf"}] | media type
            """)
    void aWrongFieldIsNamed(String field, String error) {
        assertThatThrownBy(() -> read("{\"to\": \"to@example.com\", \"text\": \"Hello\", " + field + "}"))
                .isInstanceOf(UnreadableMessage.class)
                .hasMessageContaining(error);
    }

    @Test
    void aMailNeedsSomeoneAndSomethingWithinLimits() {
        assertThatThrownBy(() -> read("[]")).hasMessageContaining("must be a JSON object");
        assertThatThrownBy(() -> read("{\"to\": [], \"text\": \"a\"}")).hasMessageContaining("no recipient");
        assertThatThrownBy(() -> read("{\"to\": \"a@example.com\"}")).hasMessageContaining("is empty");
        assertThatThrownBy(() -> read("{\"to\": \"" + "a@example.com,".repeat(1001) + "\"}"))
                .hasMessageContaining("more than 1000");
    }

    @Test
    void addressesAreTakenAsPeopleWriteThem() {
        Mail mail = read("""
                {"to": " a@example.com ,\\"Doe, Jo\\" <b@example.com>,\\n", "cc": ["A@Example.com", "", "c@пример.example"],
                 "bcc": null, "text": "Hello"}""");

        assertThat(mail.recipients())
                .extracting(InternetAddress::getAddress)
                .containsExactly("a@example.com", "b@example.com", "c@xn--e1afmkfd.example");
    }

    @Test
    void everyPartArrivesExactlyAndInAscii() throws Exception {
        MimeMessage message = roundTrip("""
                {"to": "Иван Петров <ivan@example.com>", "cc": "cc@example.com", "bcc": "hidden@example.com",
                 "replyTo": "help@example.com", "subject": "你好，订单 17", "text": "Привет", "html": "<b>Привет</b>",
                 "headers": {"List-Unsubscribe": "<https://example.com/u?a=1>"},
                 "attachments": [{"filename": "发票 \\"1\\".txt", "contentType": "text/plain", "base64": "YQpi\\r\\n/w=="}]}""");

        assertThat(((InternetAddress) message.getAllRecipients()[0]).getPersonal())
                .isEqualTo("Иван Петров");
        assertThat(message.getAllRecipients()).hasSize(2);
        assertThat(message.getReplyTo()[0]).hasToString("help@example.com");
        assertThat(message.getSubject()).isEqualTo("你好，订单 17");
        assertThat(message.getSentDate()).isNotNull();
        assertThat(message.getHeader("List-Unsubscribe")).containsExactly("<https://example.com/u?a=1>");
        Multipart mixed = (Multipart) message.getContent();
        Multipart alternatives = (Multipart) mixed.getBodyPart(0).getContent();
        assertThat(alternatives.getBodyPart(0).getContent()).isEqualTo("Привет");
        assertThat(alternatives.getBodyPart(1).getContent()).isEqualTo("<b>Привет</b>");
        Part file = mixed.getBodyPart(1);
        assertThat(file.getFileName()).isEqualTo("发票 \"1\".txt");
        assertThat(file.getInputStream()).hasBinaryContent(new byte[] {'a', '\n', 'b', (byte) 0xFF});
    }

    @Property(seed = "1", tries = 150)
    void anySubjectDecodesExactly(@ForAll("lines") String subject) throws Exception {
        String json = JsonText.PROVIDER
                .createObjectBuilder(Map.of("to", "a@example.com", "text", "Hello", "subject", subject))
                .build()
                .toString();

        assertThat(roundTrip(json).getSubject()).isEqualTo(subject.strip());
    }

    @Provide
    Arbitrary<String> lines() {
        return Arbitraries.of("a", " ", "\t", "я", "你", "😀", "\"", "=?UTF-8?Q?x?=", "long".repeat(250))
                .list()
                .ofMaxSize(9)
                .map(parts -> String.join("", parts));
    }

    private static Mail read(String json) {
        return Mail.read(JsonText.parse(json));
    }

    private static MimeMessage roundTrip(String json) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Mime.compose(read(json), new InternetAddress("shop@example.com"), Jobs.of(json), SESSION)
                .writeTo(bytes);
        assertThat(bytes.toString(ISO_8859_1).lines()).allMatch(line -> line.matches("\\p{ASCII}{0,998}"));
        return new MimeMessage(SESSION, new ByteArrayInputStream(bytes.toByteArray()));
    }
}
