package dev.warren.handler.email;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.handler.HandlerFixtures;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeUtility;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
            "cc": "a@example.com Bob <b@example.com>"            | another address
            "cc": "a@example.com <b@example.com>"                | another address
            "cc": "a@example.com，Bob <b@example.com>"           | another address
            "cc": "a@example.com (b@example.com)"                | another address
            "cc": "Bob <b@example.com> a@example.com"            | bad address
            "cc": "Ann <a@example.com> Bob <b@example.com>"      | bad address
            "cc": "O\\"N <a@example.com>, D\\"A <b@example.com>"   | another address
            "cc": "Ann (x <a@example.com>, y) <b@example.com>"   | another address
            "cc": "a@exam(x)ple.com"                             | bad address
            "cc": "a@example.com/b@example.com"                  | bad address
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
            "headers": ["X-A: b"]                                | must be a JSON object
            "headers": {"List-Help": "<https://example.com/я>"}  | must be ASCII
            "headers": {"X-A": "b", "X-A": "c"}                  | twice
            "to": "other@example.com"                            | twice
            "To": "other@example.com"                            | twice
            "html": false                                        | must be a string
            "attachments": [{"base64": ""}]                      | filename
            "attachments": [{"filename": "a"}]                   | base64" is missing
            "attachments": [{"filename": "a", "base64": "a*=="}] | not Base64
            "attachments": [{"filename": "a", "path": "b"}]      | path" is unknown
            "attachments": [{"filename": "a", "base64": "", "contentType": "pdf"}] | media type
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a@example.com; Bob <b@example.com>;                            | a@example.com b@example.com
            a@example.com <a@example.com>, 'b@example.com' <b@example.com> | a@example.com b@example.com
            "x@example.com" <a@example.com>                                | a@example.com
            a@example.com (Ann), Jo "J, R" Doe (Sales, EU) <b@example.com> | a@example.com b@example.com
            Ann @ Shop<o'neil+x@example.com>                               | o'neil+x@example.com
            < a@example.com >, "b"@example.com, c@[127.0.0.1]              | a@example.com "b"@example.com c@[127.0.0.1]
            """)
    void aListKeepsEachAddress(String list, String expected) {
        assertThat(Addresses.parse("to", list))
                .extracting(InternetAddress::getAddress)
                .containsExactly(expected.split(" ", -1));
    }

    @Property(seed = "1", tries = 5000)
    void noListLosesOrInventsARecipient(@ForAll("listParts") List<String> parts) {
        List<String> written = new ArrayList<>();
        StringBuilder list = new StringBuilder();
        for (String part : parts) {
            String text = part.replace("@", "u" + written.size() + "@example.com");
            if (part.contains("@")) {
                written.add("u" + written.size() + "@example.com");
            }
            list.append(text);
        }
        List<InternetAddress> parsed;
        try {
            parsed = Addresses.parse("to", list.toString());
        } catch (UnreadableMessage refused) {
            assertThat(refused).hasMessageContaining("bad address");
            return;
        }
        assertThat(parsed).extracting(InternetAddress::getAddress).containsExactlyElementsOf(written);
    }

    @Provide
    Arbitrary<List<String>> listParts() {
        return Arbitraries.of(" @ ", "<@>", ",@,", ",", ";", " Ann ", "\"Doe, Jo\"", "(", ")", "<", ">", ":", " ")
                .list()
                .ofMaxSize(6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "{}", "\"\"", "null"})
    void anEmptyValueOfAnyTypeCountsAsLeftOut(String empty) {
        Mail mail = read("""
                {"to": ["a@example.com", E], "text": "Hello", "cc": E, "replyTo": E, "subject": E, "html": E,
                 "headers": E, "attachments": E}""".replace("E", empty));

        assertThat(mail).isEqualTo(read("{\"to\": \"a@example.com\", \"text\": \"Hello\"}"));
    }

    @Test
    void fieldNamesAreTakenAsOtherLanguagesWriteThem() {
        assertThat(read("""
                {"To": "a@example.com", "reply_to": "b@example.com", "Subject": "Hello", "From": null}""")).isEqualTo(read("""
                {"to": "a@example.com", "replyTo": "b@example.com", "subject": "Hello"}"""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[%s]", "{\"to\": [%s]}", "{\"headers\": {\"a\": [[%s]]}}"})
    void aHugeArrayIsRefusedBeforeItsEndIsRead(String shape) {
        assertThatThrownBy(() -> read(shape.formatted("1,".repeat(100_000) + "not JSON")))
                .hasMessageContaining("more than 20000 names and values");
    }

    @Test
    void aMailWithEveryListAtItsLimitIsTaken() {
        List<String> addresses = Collections.nCopies(1000, "a@example.com");
        Map<String, Object> fields = new HashMap<>(Map.of("to", addresses, "cc", addresses, "bcc", addresses));
        fields.put("replyTo", addresses);
        fields.put("headers", IntStream.range(0, 1000).boxed().collect(Collectors.toMap(i -> "X-" + i, i -> "a")));
        fields.put(
                "attachments", Collections.nCopies(1000, Map.of("filename", "a", "contentType", "a/b", "base64", "")));

        assertThat(read(json(fields)).attachments()).hasSize(1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            List-Unsubscribe | <https://example.com/u?t=YQ==?x=1>, <mailto:u@example.com?subject=?>
            list-help        | <https://example.com/?a=?UTF-8?Q?b?=>
            In-Reply-To      | <a=?b@example.com>
            X-Callback       | https://example.com/u?t=YQ==?x=1
            """)
    void aHeaderThatProgramsReadIsUnchanged(String name, String value) throws Exception {
        assertThat(header(name, value)).isEqualTo(value);
    }

    @Test
    void aLongStructuredHeaderIsFoldedBetweenItsPartsOrRefused() throws Exception {
        String link = "<https://example.com/" + "a".repeat(900) + ">";

        assertThat(header("List-Unsubscribe", link)).isEqualTo(link);
        assertThat(header("List-Unsubscribe", link + "," + link)).isEqualTo(link + ", " + link);
        assertThatThrownBy(() -> header("List-Unsubscribe", link.replace("a", "aa")))
                .hasMessageContainingAll("List-Unsubscribe", "too long");
    }

    @Test
    void onlyTheNameInAStructuredHeaderIsEncoded() throws Exception {
        assertThat(header("List-Id", "Новости <news.example.com>")).matches("=\\?\\S+\\?= <news.example.com>");
        InternetAddress notify = new InternetAddress(header("Disposition-Notification-To", "\"Ё, Я\" <a@example.com>"));
        assertThat(notify.getAddress()).isEqualTo("a@example.com");
        assertThat(notify.getPersonal()).isEqualTo("Ё, Я");
    }

    @ParameterizedTest
    @CsvSource({"0Y8=, text/csv; charset=UTF-8", "/w==, text/csv", "YQ==, text/csv"})
    void aTextAttachmentNamesItsCharsetIfThatIsUtf8(String base64, String type) {
        Map<String, String> file = Map.of("filename", "a.csv", "contentType", "text/csv", "base64", base64);

        assertThat(read(json(Map.of("to", "a@example.com", "attachments", file)))
                        .attachments())
                .extracting(Attachment::contentType)
                .containsExactly(type);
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
    void anySubjectOrFreeHeaderDecodesExactly(@ForAll("lines") String text) throws Exception {
        assertThat(roundTrip(json(Map.of("to", "a@example.com", "text", "Hello", "subject", text)))
                        .getSubject())
                .isEqualTo(text.strip());
        assertThat(MimeUtility.decodeText(header("X-Note", text))).isEqualTo(text.strip());
    }

    @Provide
    Arbitrary<String> lines() {
        return Arbitraries.of("a", " ", "\t", "я", "你", "😀", "\"", "=?UTF-8?Q?x?=", "long".repeat(250), " ".repeat(90))
                .list()
                .ofMaxSize(9)
                .map(parts -> String.join("", parts));
    }

    private static String json(Map<String, Object> fields) {
        return JsonText.PROVIDER.createObjectBuilder(fields).build().toString();
    }

    private static String header(String name, String value) throws Exception {
        String json = json(Map.of("to", "a@example.com", "text", "Hello", "headers", Map.of(name, value)));
        return MimeUtility.unfold(roundTrip(json).getHeader(name)[0]);
    }

    private static Mail read(String json) {
        return Mail.read(json);
    }

    private static MimeMessage roundTrip(String json) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        MimeComposer.compose(read(json), new InternetAddress("shop@example.com"), HandlerFixtures.of(json), SESSION)
                .writeTo(bytes);
        assertThat(bytes.toString(ISO_8859_1).lines()).allMatch(line -> line.matches("\\p{ASCII}{0,998}"));
        return new MimeMessage(SESSION, new ByteArrayInputStream(bytes.toByteArray()));
    }
}
