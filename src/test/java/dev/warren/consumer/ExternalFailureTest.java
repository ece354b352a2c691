package dev.warren.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Names;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.TransitHeaders;
import dev.warren.store.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalFailureTest {
    private static final Map<String, Set<String>> BOUND = Map.of("one", Set.of("orders"), "two", Set.of("a", "b"));
    private static final String EASYNETQ = """
            {"RoutingKey": "order.paid", "Exchange": "two", "Queue": "b", "Message": "{\\"n\\": \\"%s\\"}",
             "Exception": "System.Exception: No stock\\r\\n   at Shop.Handle()", "DateTime": "2030-01-01T00:00:00Z",
             "BasicProperties": {"Type": "Shop.Order, Shop", "CorrelationId": "c", "ReplyTo": null, "Timestamp": 0,
                                 "Headers": {"tenant": %s, "n": 3}}}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x-original-exchange=;x-original-routingKey=orders;x-exception-message=No stock;retry-count=3 | orders | No stock
            x-original-exchange=one;x-original-routingKey=k;x-exception-stacktrace=a.Wrapper: x~Caused by: b.Late: No~Caused by: c.Deep;x-exception-message=No | orders | b.Late: No
            x-original-exchange=two;x-original-routingKey=k;x-exception-stacktrace=a.Only~  at x | | a.Only
            x-original-exchange=gone;x-original-routingKey=k;x-exception-message=No | | No
            x-original-exchange=;x-original-routingKey=warren.dead;x-exception-message=No | | No
            NServiceBus.FailedQ=Sales;NServiceBus.Retries=3;NServiceBus.Retries.Timestamp=t;NServiceBus.ExceptionInfo.ExceptionType=T;NServiceBus.ExceptionInfo.Message=No | Sales | T: No
            MT-Reason=fault;MT-Fault-InputAddress=rabbitmq://host:5672/shop/submit?durable=false;MT-Fault-ExceptionType=T;MT-Fault-Message=No;MT-Redelivery-Count=2 | submit | T: No
            MT-Reason=dead-letter | billing | No consumer took the message.
            exception-type=T;exception-message=No;original-destination=rabbitmq://queue/incoming;attempts=3 | incoming | T: No
            exception-type=T;exception-message=No;original-destination=rabbitmq://exchange/two | | T: No
            """)
    void aFrameworksHeadersNameTheQueueAndTheErrorAndAreNotReplayed(String given, String queue, String error) {
        Map<String, Object> headers = new HashMap<>(Map.of("tenant", "acme", "MT-Fault-Address", "theirs"));
        Stream.of(given.split(";"))
                .map(header -> header.split("=", 2))
                .forEach(header -> headers.put(header[0], header[1].replace('~', '\n')));

        ExternalFailure failure = read(message(headers), "name", "billing_skipped");

        assertThat(failure.queue()).isEqualTo(queue);
        assertThat(failure.attempt().error()).isEqualTo(error);
        assertThat(replayed(failure).headers()).containsOnlyKeys("tenant", "MT-Fault-Address", "warren-copy");
    }

    @Test
    void theQueueThatRejectedItCountsAndNotOneThatDelayedItsRetry() {
        ExternalFailure failure = read(message(
                Map.of("attempts", 2, "x-death", List.of(death("wait", "expired"), death("orders", "rejected")))));

        assertThat(failure.queue()).isEqualTo("orders");
        assertThat(failure.message().routingKey()).isEqualTo("to-orders");
        assertThat(replayed(failure).headers()).containsOnlyKeys("attempts", "warren-copy");
    }

    @Test
    void ofTwoExpiriesTheLatestCounts() {
        ExternalFailure failure =
                read(message(Map.of("x-death", List.of(death("orders", "expired"), death("delay", "expired")))));

        assertThat(failure.queue()).isEqualTo("orders");
        assertThat(failure.reason()).isEqualTo(Reason.EXPIRED);
    }

    @Test
    void aDelayQueueIsNotTakenForTheOneWhereAFrameworkGaveUp() {
        Map<String, Object> headers = new HashMap<>(Map.of("x-original-exchange", "two", "x-original-routingKey", "k"));

        headers.put("x-death", List.of(death("delay", "expired")));
        assertThat(read(message(headers)).queue()).isNull();
        headers.put("x-death", List.of(death("delay", "expired"), death("a", "rejected")));
        assertThat(read(message(headers)).queue()).isEqualTo("a");
    }

    @Test
    void theSettingStandsInOnlyWhereTheMessageNamesNoQueue() {
        assertThat(read(message(Map.of("x-original-exchange", "two", "x-original-routingKey", "k")), "origin", "b")
                        .queue())
                .isEqualTo("b");
        assertThat(read(message(Map.of("NServiceBus.FailedQ", "Sales")), "origin", "b")
                        .queue())
                .isEqualTo("Sales");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"YWNtZQ==\"",
                "{\"$type\": \"System.Byte[], mscorlib\", \"$value\": \"YWNtZQ==\"}",
                "{\"Type\": 13, \"Value\": \"YWNtZQ==\"}"
            })
    void theOriginalIsTakenOutOfAnEasyNetQError(String tenant) {
        ExternalFailure failure = read(easyNetQ(EASYNETQ.formatted("ü", tenant)));

        assertThat(failure.queue()).isEqualTo("b");
        assertThat(failure.attempt().error()).isEqualTo("System.Exception: No stock");
        Envelope replay = replayed(failure);
        assertThat(replay.text()).isEqualTo("{\"n\": \"ü\"}");
        assertThat(replay.routingKey()).isEqualTo("order.paid");
        assertThat(replay.properties().getType()).isEqualTo("Shop.Order, Shop");
        assertThat(replay.header("tenant")).isEqualTo("acme");
        assertThat(replay.headers()).containsEntry("n", 3);
    }

    @Test
    void anEasyNetQErrorThatHasLostBytesIsKeptWhole() {
        Envelope wrapper = easyNetQ(EASYNETQ.formatted("\\ufffd", "1"));

        assertThat(read(wrapper).queue()).isNull();
        assertThat(read(wrapper).message().body()).isEqualTo(wrapper.body());
    }

    @Property(seed = "15", tries = 200)
    void anyMalformedRecordIsKeptWithAnError(@ForAll String junk, @ForAll int number) {
        for (Envelope message : List.of(
                easyNetQ(junk),
                easyNetQ("{\"Message\": " + number + "}"),
                message(Map.of("x-death", junk)),
                message(Map.of("x-death", List.of(number, Map.of("queue", List.of(junk))))),
                message(Map.of("MT-Fault-InputAddress", number, "x-exception-stacktrace", junk)))) {
            ExternalFailure failure = read(message);

            assertThat(failure.queue()).isNull();
            assertThat(failure.attempt().error()).isNotBlank();
            assertThat(failure.message().body()).isEqualTo(message.body());
        }
    }

    private static ExternalFailure read(Envelope message, String... settings) {
        return ExternalFailure.of(
                message,
                Samples.queue(settings),
                Names::usable,
                (exchange, key) -> BOUND.getOrDefault(exchange, Set.of()));
    }

    private static Envelope replayed(ExternalFailure failure) {
        return TransitHeaders.replayOf(failure.message(), new CopyMark(UUID.randomUUID(), 2));
    }

    private static Map<String, Object> death(String queue, String reason) {
        return Map.of("queue", queue, "reason", reason, "exchange", "shop", "routing-keys", List.of("to-" + queue));
    }

    private static Envelope message(Map<String, Object> headers) {
        return new Envelope(
                "errors",
                "e",
                new AMQP.BasicProperties.Builder().headers(headers).build(),
                new byte[] {1});
    }

    private static Envelope easyNetQ(String json) {
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .type("EasyNetQ.SystemMessages.Error, EasyNetQ")
                .build();
        return new Envelope("ErrorExchange_k", "k", properties, json.getBytes(UTF_8));
    }
}
