package dev.warren.alert;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When a destination may be tried next: a token bucket for mails, and a back-off after a failure.
 *
 * @param fullAt when the bucket is full again
 */
record Pacing(Instant notBefore, Instant fullAt) {
    static final Pacing NONE = new Pacing(Instant.MIN, Instant.MIN);
    static final int BURST = 6;
    static final Duration MAX_WAIT = Duration.ofMinutes(5);

    boolean allows(Instant now) {
        return !now.isBefore(notBefore);
    }

    Pacing afterMail(Instant now) {
        Instant full = Collections.max(List.of(fullAt, now)).plus(MAX_WAIT);
        return new Pacing(full.minus(MAX_WAIT.multipliedBy(BURST - 1)), full);
    }

    /** Waits for half as long as the alert has waited already. */
    Pacing afterFailure(Alert oldest, Instant now) {
        Duration wait = Duration.between(oldest.at(), now).dividedBy(2);
        return new Pacing(now.plus(Collections.min(List.of(wait, MAX_WAIT))), fullAt);
    }
}
