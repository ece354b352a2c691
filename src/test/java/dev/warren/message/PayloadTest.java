package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.config.ValueSource;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayloadTest {
    @ParameterizedTest
    @CsvSource({
        "005377a1026869, hi",
        "005377b1000000026869, hi",
        "005377a0026869, hi",
        "005377a1026869005378c10100, hi",
        "00537740, ''",
        "6869, hi"
    })
    void anAmqp10StringLosesItsFraming(String hex, String text) {
        assertThat(amqp10(hex).text()).isEqualTo(text);
        assertThat(amqp10(hex).body()).asHexString().isEqualToIgnoringCase(hex);
    }

    @ParameterizedTest
    @CsvSource({"005377c10100", "00537645", "005377a10368", "005377a1016869", "005377b1ffffffff", "005377", "00"})
    void anyOtherAmqp10BodyIsRefused(String hex) {
        assertThatThrownBy(amqp10(hex)::text)
                .isInstanceOf(UnreadableMessage.class)
                .hasMessageContaining("AMQP 1.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /a~1b/~0 | {"x":{"a/b":{"~":1}},"a/b":{"~":2}} | 2
            /a/1/b   | {"a":[{"b":1},{"c":[],"b":"x"}]}    | x
            /        | {"":"empty"}                        | empty
            /id      | {"id":1e3}                          | 1E+3
            /id      | {"id":1.50}                         | 1.50
            /id      | {"id":true}                         |
            /a/2     | {"a":[1,2]}                         |
            """)
    void aPointerFindsWhatJsonPWould(String pointer, String body, String expected) {
        assertThat(json(body).value(new ValueSource(ValueSource.Kind.BODY, pointer)))
                .isEqualTo(expected);
    }

    @Test
    void aRepeatedFieldIsRefused() {
        Envelope twice = json("{\"id\":1,\"id\":2}");

        assertThatThrownBy(() -> new JsonScanner(twice.text()).readAll())
                .hasMessage("The body has the field \"id\" twice.");
        assertThatThrownBy(() -> twice.value(new ValueSource(ValueSource.Kind.BODY, "/id")))
                .hasMessage("The body has the field \"id\" twice.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a": NaN}        | unexpected "NaN" at line 1, column 7
            {"a": True}       | unexpected "True" at line 1, column 7
            {'a': 1}          | unexpected "'" at line 1, column 2
            {“a”: 1}          | unexpected character U+201C at line 1, column 2
            {"a": 1,}         | unexpected "}" at line 1, column 9
            {"a": "b          | it ends too soon
            {"a": [[1], {     | it ends too soon
            {"a": 1} x        | there is more after the first value: "x" at line 1, column 10
            """)
    void aSyntaxErrorNamesItsPlace(String body, String error) {
        assertThatThrownBy(() -> new JsonScanner(json(body).text()).readAll())
                .hasMessage("The body is not JSON: " + error + ".");
        assertThatThrownBy(() -> json(body).value(new ValueSource(ValueSource.Kind.BODY, "/id")))
                .hasMessage("The body is not JSON: " + error + ".");
    }

    private static Envelope amqp10(String hex) {
        return new Envelope(
                "",
                "q",
                new AMQP.BasicProperties.Builder().type("amqp-1.0").build(),
                HexFormat.of().parseHex(hex));
    }

    private static Envelope json(String body) {
        return new Envelope("", "q", new AMQP.BasicProperties(), body.getBytes(UTF_8));
    }
}
