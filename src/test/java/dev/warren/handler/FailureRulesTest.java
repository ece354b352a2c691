package dev.warren.handler;

import static dev.warren.handler.HandlerFixtures.assertOutage;
import static dev.warren.handler.HandlerFixtures.assertPermanent;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.Handles;
import dev.warren.Outage;
import dev.warren.PermanentFailure;
import dev.warren.RetryLater;
import dev.warren.config.Durations;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletionException;
import org.eclipse.microprofile.faulttolerance.exceptions.CircuitBreakerOpenException;
import org.junit.jupiter.api.Test;

class FailureRulesTest {
    public interface Listing {
        @Handles(
                value = "test",
                permanent = {IOException.class, IllegalStateException.class},
                outage = SocketException.class)
        void handle(String body);
    }

    @Test
    void listedClassesMatchSubclassesAndCauses() {
        assertPermanent(outcome(new RuntimeException(new FileNotFoundException("no such price"))), "no such price");
        assertOutage(outcome(new RuntimeException(new ConnectException("refused"))), "ConnectException: refused");
        assertRetried(outcome(new IllegalArgumentException("other")), "other");
    }

    @Test
    void anOutageAnywhereInTheChainBeatsAListedPermanentClass() {
        assertOutage(outcome(new IllegalStateException(new ConnectException("refused"))), "refused");
        assertOutage(outcome(new IllegalStateException(new Outage("the bank is down"))), "the bank is down");
        assertOutage(outcome(new IllegalStateException(new CircuitBreakerOpenException("open"))), "CircuitBreakerOpen");
    }

    @Test
    void theOutermostOfWarrensExceptionsCounts() {
        assertPermanent(outcome(new PermanentFailure("no use", new Outage("down"))), "no use");
        assertOutage(outcome(new Outage("down", new PermanentFailure("no use"))), "down");
        assertRetried(outcome(new RetryLater(Duration.ZERO, "busy", new ConnectException())), "busy");
    }

    @Test
    void retryLaterKeepsItsDelayUpToTheLongestThatCanBeStored() {
        RetryLater soon = new RetryLater(Duration.ofMinutes(3), "busy");
        RetryLater never = new RetryLater(ChronoUnit.FOREVER.getDuration(), "busy");

        assertThat(assertRetried(outcome(new CompletionException(soon)), "busy").notBefore())
                .hasMinutes(3);
        assertThat(assertRetried(outcome(never), "busy").notBefore()).isEqualTo(Durations.MAX);
    }

    @Test
    void theReasonOfAnOutageIsOneShortLine() {
        assertThat(assertOutage(outcome(new Outage("a\nb\0" + "c".repeat(10_000))), "a b")
                        .cause())
                .hasSizeLessThan(400)
                .doesNotContain("\0");
    }

    private static Outcome outcome(Throwable thrown) {
        return FailureRules.outcomeOf(thrown, Listing.class.getMethods()[0]);
    }
}
