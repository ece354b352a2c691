package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final Backoff backoff = new Backoff(4);
    private long now;

    @Test
    void waitsAndRoundsOfTrialsGrowToTheirLimitsAndASuccessEndsThem() {
        List<String> rounds = new ArrayList<>();
        backoff.failed("down", now);
        backoff.failed("down, says another worker", now);
        for (int round = 0; round < 7; round++) {
            long start = now;
            while (!backoff.isProbeDue(now)) {
                now += Duration.ofMillis(100).toNanos();
            }
            backoff.probePassed(now);
            int trials = 0;
            for (; !backoff.isWaiting(); trials++) {
                backoff.failed("down", now);
            }
            rounds.add(Duration.ofNanos(now - start).toMillis() + ":" + trials);
        }
        assertThat(rounds).containsExactly("200:1", "400:2", "800:4", "1600:4", "3200:4", "4000:4", "4000:4");

        backoff.end();
        assertThat(backoff.cause()).isNull();
    }

    @Test
    void theWaitEndsIfNoTrialFailsAfterAProbeThatPassed() {
        backoff.failed("down", 0);
        backoff.endIfQuiet(Duration.ofMinutes(1).toNanos());
        assertThat(backoff.cause()).isEqualTo("down");

        backoff.probePassed(0);
        backoff.endIfQuiet(Duration.ofSeconds(6).toNanos());
        assertThat(backoff.cause()).isNull();
    }
}
