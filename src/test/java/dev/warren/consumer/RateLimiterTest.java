package dev.warren.consumer;

import static dev.warren.consumer.Samples.batchRun;
import static dev.warren.consumer.Samples.messages;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
    private final List<Duration> booked = new ArrayList<>();
    private final RateLimiter limiter = new RateLimiter(Duration.ofMillis(20), this::book, () -> 0);

    @Test
    void passesOnATenthOfASecondsWorthAndThenPauses() {
        Processor processor = limiter.around((batch, run) ->
                batch.get(0).awaitsPermit() ? BatchResult.again(batch) : BatchResult.done(batch.size()));
        List<ReceivedMessage> batch = messages(8);
        List<ReceivedMessage> rest = processor.process(batch, batchRun(batch)).unsettled();
        assertThat(rest).isEqualTo(batch.subList(5, 8));

        List<ReceivedMessage> waiting = processor.process(rest, batchRun(rest)).unsettled();
        assertThat(waiting).extracting(ReceivedMessage::awaitsPermit).containsExactly(true, false, false);
        assertThat(processor.process(waiting, batchRun(waiting)))
                .isEqualTo(BatchResult.paused(waiting, Duration.ofMillis(100)));
    }

    @Test
    void messagesThatTheHandlerDoesNotSeeUseNoneOfTheRate() {
        Processor processor = limiter.around((batch, run) -> BatchResult.done(0));
        for (int i = 0; i < 10; i++) {
            assertThat(processor.process(messages(5), batchRun(List.of())).unsettled())
                    .isEmpty();
        }
        assertThat(booked).hasSize(1);
    }

    private Optional<Duration> book(Duration span) {
        Duration wait = booked.stream().reduce(Duration.ZERO, Duration::plus);
        booked.add(span);
        return Optional.of(wait);
    }
}
