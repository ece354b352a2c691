package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Binding and validation with the server's own JSON-B and Bean Validation. */
abstract class BindingCases {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain   | [{"amount":1},{"amount":2}]                | it must be an object
            checked | {"amount":5.9}                             | the field amount must be a whole number
            plain   | {"amount":-5}                              | the field amount must be greater than 0
            plain   | {"amount":1,"lines":[{"article":" "}]}     | the field lines[0].article must not be blank
            valid   | {"amount":-5}                              | the field amount must be greater than 0
            several | [{"amount":1},{"amount":-5}]               | the field [1].amount must be greater than 0
            several | [{"amount":1},{"amount":2},{"amount":3}]   | size must be between 0 and 2
            checked | {"amount":-5}                              | the field amount must be greater than 0
            counted | -5                                         | not valid: must be greater than 0
            """)
    void anInvalidBodyIsADeadLetterAtOnce(String queue, String body, String error) {
        servers.broker.publish(queue, body, body);

        JsonObject letter = servers.stock.api().awaitDeadLetter(queue, body);
        assertThat(letter.getString("reason")).isEqualTo("permanent");
        assertThat(letter.getString("error")).contains(error);
    }

    @Test
    void aValidBodyIsHandled() {
        servers.broker.publish("valid", "respelt", "{\"Amount\":\"5.0\",\"lines\":[{\"article\":\"hat\"}]}");

        eventually(() ->
                assertThat(servers.notes("valid")).containsExactly("Purchase[amount=5, lines=[Line[article=hat]]]"));
    }

    @Test
    void aStringFromAnAmqp10ProducerIsRead() {
        byte[] framed = HexFormat.of().parseHex("005377a1023432");
        servers.broker.publish(
                "",
                "counted",
                TestBroker.persistent().messageId("framed").type("amqp-1.0").build(),
                framed);

        eventually(() -> assertThat(servers.notes("counted")).containsExactly("42"));
    }

    @ParameterizedTest
    @CsvSource({
        "nan, NaN or infinite",
        "large, warren.publish.max-size",
        "aborted, division by zero",
        "private, whose content JSON-B does not write"
    })
    void aTransactionalCallerLearnsThatItsMessageWasRefused(String kind, String cause) {
        assertThat(servers.shopApi()
                        .post("/api/probe/unsendable/" + kind, "")
                        .expect(500)
                        .text())
                .contains(cause);
        assertThat(servers.notes("unsendable " + kind)).isEmpty();
    }
}
