package dev.warren.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.PublishStatus;
import dev.warren.broker.Confirm;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailingDestinationsTest {
    private static final ByteBuffer ORDERS = ByteBuffer.wrap(new byte[] {1});
    private static final Confirm FULL = new Confirm(PublishStatus.QUEUE_FULL, "full");
    private static final Confirm SILENT = new Confirm(PublishStatus.UNCONFIRMED, "silent");
    private static final Instant START = Instant.EPOCH;

    private final FailingDestinations failing = new FailingDestinations(Duration.ofSeconds(30));

    @Test
    void oneThatAcceptsNothingIsPausedForASecond() {
        failing.record(ORDERS, List.of(FULL, FULL), START);

        assertThat(failing.paused(START.plusMillis(999))).containsExactly(ORDERS);
        assertThat(failing.paused(START.plusSeconds(1))).isEmpty();
        assertThat(failing.unconfirmed(ORDERS)).isEmpty();
    }

    @Test
    void oneThatDoesNotConfirmIsAvoidedUntilItAcceptsAgain() {
        failing.record(ORDERS, List.of(Confirm.ACCEPTED, SILENT), START);
        assertThat(failing.paused(START.plusSeconds(29))).isEmpty();
        assertThat(failing.unconfirmed(ORDERS)).contains(SILENT);

        failing.record(ORDERS, List.of(FULL, Confirm.ACCEPTED), START);

        assertThat(failing.unconfirmed(ORDERS)).isEmpty();
        assertThat(failing.paused(START)).isEmpty();
    }

    @Test
    void aFailureIsForgottenInTheEnd() {
        failing.record(ORDERS, List.of(SILENT), START);

        assertThat(failing.paused(START.plusSeconds(31))).isEmpty();
        assertThat(failing.unconfirmed(ORDERS)).isEmpty();
    }
}
