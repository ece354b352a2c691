package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.OutboundMessage;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublishRequestTest {
    @ParameterizedTest
    @CsvSource({
        "'', 503, not-sent, NotSentException",
        "'', 401, unauthorized, NotSentException",
        "'', 429, queue-full, UnconfirmedException",
        "events, 429, queue-full, UnconfirmedException",
        "'', 504, unconfirmed, UnconfirmedException",
        "'', 500, internal, UnconfirmedException"
    })
    void warrensAnswerDecides(String exchange, int status, String word, String exception) {
        WarrenException classified =
                classify(exchange, status, "{\"type\":\"urn:warren:problem:" + word + "\",\"detail\":\"why\"}");

        assertThat(classified.getClass().getSimpleName()).isEqualTo(exception);
        assertThat(classified)
                .hasMessageEndingWith("why")
                .extracting("status", "problem", "id")
                .containsExactly(status, word, "m1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "<html>Service Unavailable</html>", "[]", "{\"type\":7}", "{\"type\":\"about:not-sent\"}"})
    void aGatewaysAnswerLeavesItInDoubt(String body) {
        assertThat(classify("", 503, body)).isInstanceOf(UnconfirmedException.class);
    }

    @Test
    void aBatchThatWasPartlyAcceptedIsUnconfirmed() {
        String answer = "{\"type\":\"urn:warren:problem:unroutable\",\"results\":[{\"status\":%d},{\"status\":404}]}";

        assertThat(classify("", 404, answer.formatted(202))).isInstanceOf(UnconfirmedException.class);
        assertThat(classify("", 404, answer.formatted(404))).isInstanceOf(NotSentException.class);
    }

    @Test
    void aDelayIsSentAsADurationSoThatTheCallersClockPlaysNoPart() {
        OutboundMessage delayed = OutboundMessage.toQueue("orders", "x").withDelay(Duration.ofHours(1));

        assertThat(Duration.parse(PublishRequest.of(delayed).headers.get("Warren-Delay")))
                .isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
        assertThat(PublishRequest.of(delayed).headers).doesNotContainKey("Warren-Deliver-At");
        assertThat(PublishRequest.of(delayed.withDeliverAt(Instant.EPOCH)).headers)
                .containsEntry("Warren-Deliver-At", "1970-01-01T00:00:00Z")
                .doesNotContainKey("Warren-Delay");
    }

    private static WarrenException classify(String exchange, int status, String answer) {
        return PublishRequest.of(
                        OutboundMessage.toExchange(exchange, "orders", "x").withId("m1"))
                .classify(ResponseMapper.read(status, answer.getBytes(UTF_8)));
    }
}
