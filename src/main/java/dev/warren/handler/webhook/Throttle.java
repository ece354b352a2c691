package dev.warren.handler.webhook;

import dev.warren.handler.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Pauses a queue's calls when the receiver asks for that. One such response may be about its message alone, so it takes
 * several different messages in a row.
 */
final class Throttle {
    private static final int MESSAGES_IN_A_ROW = 3;
    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(5);

    private final InstantSource clock;
    private final Set<String> refusedIds = new HashSet<>();
    private Instant pauseEnd = Instant.MIN;
    private String cause = "";

    Throttle(InstantSource clock) {
        this.clock = clock;
    }

    /** Present while no call may be made. */
    synchronized Optional<Outcome.Outage> pause() {
        return clock.instant().isBefore(pauseEnd) ? Optional.of(new Outcome.Outage(cause)) : Optional.empty();
    }

    /** Notes a response that asks for fewer calls, and returns the outcome for its message. */
    synchronized Outcome slowDown(String messageId, Outcome.Failed failure) {
        if (refusedIds.size() < MESSAGES_IN_A_ROW) {
            refusedIds.add(messageId);
        }
        if (refusedIds.size() < MESSAGES_IN_A_ROW) {
            return failure;
        }
        Duration asked = Collections.max(List.of(failure.notBefore(), MIN_PAUSE));
        Duration pause = Collections.min(List.of(asked, MAX_PAUSE));
        pauseEnd = Collections.max(List.of(pauseEnd, clock.instant().plus(pause)));
        cause = failure.error() + " Calls pause, as several messages in a row got such an answer.";
        // After an outage the message would be tried when the pause ends, which must not be sooner than asked.
        return pause.equals(asked) ? new Outcome.Outage(cause, failure) : failure;
    }

    /** Notes any other response. A pause goes on, as that call began before it. */
    synchronized void reset() {
        refusedIds.clear();
    }
}
