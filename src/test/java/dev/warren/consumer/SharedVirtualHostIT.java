package dev.warren.consumer;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.Envelope;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An application with another database reads {@code warren.dead} too. A plain consumer stands for it. */
class SharedVirtualHostIT {
    private static final String QUEUE = "of-another-application";

    @Test
    void theDeadLettersOfItsQueueAreLeftToItAndKeptIfItIsNotRunning() {
        assertThat(API.deadLetters(QUEUE)).isEmpty();
        Set<String> received = ConcurrentHashMap.newKeySet();
        BROKER.with(channel -> {
            channel.queueDeclare(
                    QUEUE, true, false, false, Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "warren.dead"));
            channel.basicConsume(
                    "warren.dead",
                    true,
                    (tag, delivery) -> {
                        if (XDeathHeader.of(new Envelope("", "", delivery.getProperties(), delivery.getBody()))
                                .queue()
                                .equals(QUEUE)) {
                            received.add(delivery.getProperties().getMessageId());
                        }
                    },
                    tag -> {});
            IntStream.range(0, 20).forEach(i -> BROKER.publish(QUEUE, "theirs-" + i, "{}"));
            until(() -> received.size() == 20);
            return null;
        });
        assertThat(API.deadLetters(QUEUE)).isEmpty();

        BROKER.publish(QUEUE, "left-over", "{}");
        assertThat(API.awaitDeadLetter(QUEUE, "left-over").getString("reason")).isEqualTo("expired");
    }
}
