package dev.warren.consumer;

import static dev.warren.consumer.Samples.claim;
import static dev.warren.consumer.Samples.message;
import static dev.warren.consumer.Samples.queue;
import static dev.warren.consumer.Samples.withOutcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutageTrackerTest {
    private static final Outcome OUTAGE = new Outcome.Outage("421", Outcome.permanent("its own"));

    private long now;
    private final OutageTracker tracker = new OutageTracker(() -> now);

    @Test
    void whileNothingSucceedsNoMessageIsCharged() {
        assertThat(Stream.of("a", "b", "a", "b", "a")
                        .map(id -> report(id, OUTAGE).action()))
                .containsExactly(Action.DEFER, Action.DEFER, Action.POSTPONE, Action.POSTPONE, Action.POSTPONE);
    }

    @Test
    void aMessageThatKeepsReportingAnOutageWhileOthersSucceedHasFailed() {
        report("bad", OUTAGE);
        report("good", Outcome.HANDLED);
        assertThat(report("bad", OUTAGE).failure().error()).isEqualTo("its own");
        assertThat(report("bad", OUTAGE).failure().error()).isEqualTo("its own");

        report("new", OUTAGE);
        assertThat(report("bad", OUTAGE).action()).as("in a real outage").isEqualTo(Action.POSTPONE);
    }

    @Test
    void aDestinationThatLetsOneOfManyThroughIsStillHavingAnOutage() {
        Stream.of("a", "b", "c").forEach(id -> report(id, OUTAGE));
        report("a", Outcome.HANDLED);
        assertThat(report("b", OUTAGE).action()).isEqualTo(Action.POSTPONE);
    }

    @Test
    void aSuccessThatBeganBeforeTheOutageProvesNothing() {
        report("a", OUTAGE);
        Claim slow = claim(queue(), message("slow"), null);
        tracker.review(List.of(slow.toRecord(slow.attempted(Outcome.HANDLED, Duration.ofSeconds(1)))));
        assertThat(report("a", OUTAGE).action()).isEqualTo(Action.POSTPONE);
    }

    private Claim report(String id, Outcome outcome) {
        now++;
        return tracker.review(List.of(withOutcome(claim(queue(), message(id), null), outcome)))
                .get(0);
    }
}
