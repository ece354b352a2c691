package dev.warren.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import dev.warren.broker.RecordingChannel;
import dev.warren.config.QueueSettings;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Messages, claims and rows for tests of the consumer's decisions. */
final class Samples {
    private Samples() {}

    /** Takes keys and values in turn. */
    static QueueSettings queue(String... settings) {
        Map<String, String> keys = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            keys.put(settings[i], settings[i + 1]);
        }
        return QueueSettings.of("q", keys);
    }

    static AMQP.BasicProperties.Builder withId(String id) {
        return new AMQP.BasicProperties.Builder().messageId(id);
    }

    static ReceivedMessage message(String id) {
        return message(withId(id), false);
    }

    static ReceivedMessage message(AMQP.BasicProperties.Builder properties, boolean redelivered) {
        Envelope envelope = new Envelope("", "q", properties.build(), "{}".getBytes(UTF_8));
        return Packs.open(new RecordingChannel().deliver(envelope, redelivered), envelope, queue(), null)
                .get(0);
    }

    static List<ReceivedMessage> messages(int count) {
        return IntStream.range(0, count).mapToObj(i -> message("m" + i)).toList();
    }

    /** As the first step of a transaction leaves a message whose id was not in the inbox. */
    static Claim claim(QueueSettings queue, ReceivedMessage message, HeldRow row) {
        ClaimPolicy policy = new ClaimPolicy(queue);
        return policy.decide(policy.identify(message, null), null, row);
    }

    static Claim withOutcome(Claim claim, Outcome outcome) {
        return claim.toRecord(claim.attempted(outcome, Duration.ZERO));
    }

    static HeldRow row(HeldState state, int generation, int failures) {
        return row(state, generation, failures, false, null);
    }

    static HeldRow row(HeldState state, int generation, int failures, boolean suspect, UUID startedBy) {
        Envelope first = new Envelope("", "q", withId("id").build(), new byte[0]);
        return new HeldRow(
                UUID.randomUUID(),
                "q",
                "id",
                null,
                state,
                generation,
                failures,
                failures,
                null,
                suspect,
                startedBy,
                null,
                first,
                List.of());
    }

    static BatchRun batchRun(List<ReceivedMessage> batch) {
        return new BatchRun(batch, Duration.ofMinutes(1), () -> 0);
    }
}
