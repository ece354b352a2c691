package dev.warren.consumer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Why a queue waits, and when it tries again. After each wait the destination is probed, and then messages are tried one
 * at a time until one gets an answer.
 */
final class Backoff {
    private static final long FIRST_DELAY = Duration.ofMillis(200).toNanos();
    private static final long MAX_DELAY = Duration.ofSeconds(4).toNanos();

    /** If no trial fails for this long, the message that did has gone to another instance. */
    private static final long TRIAL_PERIOD = Duration.ofSeconds(5).toNanos();

    private final int maxTrials;
    private @Nullable String cause;
    private long delay = FIRST_DELAY;
    private long since;
    private long wait;
    private int trialsPerRound = 1;
    private int trialsLeft;

    /** Rounds grow to {@code maxTrials} messages, so that a run of bad ones is soon behind. */
    Backoff(int maxTrials) {
        this.maxTrials = maxTrials;
    }

    @Nullable
    String cause() {
        return cause;
    }

    /** Whether no message may be tried now. */
    boolean isWaiting() {
        return cause != null && trialsLeft == 0;
    }

    boolean isProbeDue(long now) {
        return isWaiting() && now - since >= wait;
    }

    void probePassed(long now) {
        if (isWaiting()) {
            trialsLeft = trialsPerRound;
            trialsPerRound = Math.min(maxTrials, 2 * trialsPerRound);
            since = now;
        }
    }

    void failed(String reason, long now) {
        // Workers that were under way when the wait began do not lengthen it.
        boolean beginsWait = cause == null || trialsLeft == 1 || isProbeDue(now);
        cause = reason;
        if (beginsWait || trialsLeft > 0) {
            since = now;
        }
        trialsLeft = Math.max(0, trialsLeft - 1);
        if (beginsWait) {
            wait = delay;
            delay = Math.min(MAX_DELAY, 2 * delay);
        }
    }

    void endIfQuiet(long now) {
        if (trialsLeft > 0 && now - since > TRIAL_PERIOD) {
            end();
        }
    }

    void end() {
        cause = null;
        delay = FIRST_DELAY;
        trialsPerRound = 1;
        trialsLeft = 0;
    }
}
