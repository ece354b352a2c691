package dev.warren.faults;

import static dev.warren.faults.FaultEnvironment.*;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.message.Envelope;
import dev.warren.message.Pack;
import dev.warren.testing.*;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import dev.warren.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deliveries that are unreadable, large or slow stop no queue, and cost their neighbours nothing. */
class HardDeliveriesIT extends FaultTestBase {
    /** The second queue is a classic one, which has no delivery limit. */
    @ParameterizedTest
    @ValueSource(strings = {"script-other", "script-ordered"})
    void aMessageThatTheClientCannotDecodeIsSetAside(String queue) {
        int unreadable = BROKER.ready("warren.unreadable");
        List<String> neighbours = new ArrayList<>();
        whilePaused(queue, () -> {
            neighbours.addAll(publish(queue, 2, "{}"));
            BROKER.publish(
                    "", queue, TestBroker.persistent().headers(nested(40)).build(), PRIVATE_TEXT.getBytes(UTF_8));
            neighbours.addAll(publish(queue, 2, "{}"));
        });
        List<String> elsewhere = publish("script", 3, "{}");

        until(() -> BROKER.ready("warren.unreadable") == unreadable + 1);

        awaitOneEffectAndNoAttemptSpent(queue, neighbours);
        awaitOneEffectAndNoAttemptSpent("script", elsewhere);
        until(() -> BROKER.consumers("script") == 1 && BROKER_LINK.openConnections() == 2);
    }

    /** The budget is 32 MiB on this heap, and the prefetch would let in all. Each body is above Warren's publish limit. */
    @Test
    void largeBodiesAreHeldOnlyWithinTheByteBudget() {
        // A new subscription, as the test of undecodable messages can leave one with a prefetch of 1.
        whilePaused("script-group", () -> {});
        int connections = BROKER_LINK.accepted();
        String running = publishUpToGate("script-group");
        List<String> ids = new ArrayList<>(publish("script-group", 6, "{}" + " ".repeat(9 << 20)));
        ids.addAll(publish("script-group", 1, "{}"));

        until(() -> API.queue("script-group").getInt("unacked") > 1);
        // Other queues go on. This, and the wait for a later report, let the rest arrive.
        SCRIPT.awaitEffect(publish("script", 1, "{}").get(0));
        Object arrived = DATABASE.column("select clock_timestamp()").get(0);
        until(() -> DATABASE.number("""
                        select count(*) from warren.queue_report
                        where queue = 'script-group' and seen_at > ?::timestamptz + interval '500 ms'
                        """, arrived) > 0);
        assertThat(API.queue("script-group").getInt("unacked")).isBetween(2, 4);
        SCRIPT.open(running);
        awaitOneEffectAndNoAttemptSpent("script-group", ids);
        assertThat(SERVER.console()).doesNotContain("OutOfMemoryError");
        assertThat(BROKER_LINK.accepted()).isEqualTo(connections);
    }

    /** Held whole or opened at once, either backlog would take more than this heap. */
    @Test
    void largeHeadersAndPacksCountForTheHeapThatTheyTake() {
        AMQP.BasicProperties large = TestBroker.persistent()
                .headers(Map.of("list", Collections.nCopies(20_000, 1_000)))
                .build();
        Envelope pack = Pack.of(
                new Envelope(
                        "",
                        "script-group",
                        TestBroker.persistent()
                                .headers(IntStream.range(0, 2_000)
                                        .boxed()
                                        .collect(Collectors.toMap(i -> "h" + i, i -> i)))
                                .build(),
                        new byte[0]),
                IntStream.range(0, 4_000)
                        .mapToObj(i -> new Pack.Member("member-" + i, "", "{}".getBytes(UTF_8)))
                        .toList());
        long before = DATABASE.number("select count(*) from effect");
        whilePaused(
                "script-group",
                () -> BROKER.with(channel -> {
                    for (int i = 0; i < 500; i++) {
                        channel.basicPublish(
                                "",
                                "script-group",
                                large.builder().messageId("large-" + i).build(),
                                "{}".getBytes(UTF_8));
                    }
                    channel.basicPublish("", "script-group", pack.properties(), pack.body());
                    until(() -> BROKER.ready("script-group") == 501);
                    return null;
                }));
        // Decoding and copying all those headers takes minutes on busy cores.
        Waiting.patiently()
                .atMost(Duration.ofMinutes(5))
                .until(() -> DATABASE.number("select count(*) from effect") == before + 4_500);
        assertThat(SERVER.console()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void deliveriesThatWaitedTooLongGoBackUnstarted() {
        String first = publishUpToGate("script-other");
        String second = publish("script-other", 1, Script.steps("gate")).get(0);
        List<String> rest = publish("script-other", 8, "{}");
        String secondsWaited = "select extract(epoch from clock_timestamp() - ?::timestamptz)";
        Object queued = DATABASE.column("select clock_timestamp()").get(0);
        until(() -> DATABASE.number(secondsWaited, queued) >= 2);

        SCRIPT.open(first);

        // The worker has come back for the second with a smaller prefetch, and left the others to whoever is free.
        SCRIPT.awaitCalls(second, 1);
        assertThat(BROKER.ready("script-other")).isPositive();
        SCRIPT.open(second);
        awaitOneEffectAndNoAttemptSpent("script-other", rest);
        awaitOneEffectAndNoAttemptSpent("script-other", List.of(first, second));
    }

    private static Map<String, Object> nested(int depth) {
        return Map.of("deeper", depth == 0 ? "end" : nested(depth - 1));
    }
}
