package dev.warren.publish;

import dev.warren.PublishStatus;
import dev.warren.broker.Confirm;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The queues, and the routes through exchanges, that accepted nothing or did not confirm when the relay last sent to them. */
final class FailingDestinations {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** Routing keys can be without number. A destination that is left out is only tried more often. */
    private static final int MAX_DESTINATIONS = 1_000;

    private record Failure(Confirm confirm, Instant at) {}

    private final Duration memory;
    private final Map<ByteBuffer, Failure> failures = new ConcurrentHashMap<>();

    /** A failure is forgotten after {@code memory}, in case the rows that would show a recovery are gone. */
    FailingDestinations(Duration memory) {
        this.memory = memory;
    }

    /** Takes the broker's answers to all that one sweep sent to the destination. */
    void record(ByteBuffer destination, List<Confirm> confirms, Instant now) {
        // One shard that does not confirm is enough to make each sweep wait.
        Optional<Confirm> unconfirmed =
                confirms.stream().filter(FailingDestinations::isUnconfirmed).findFirst();
        if (unconfirmed.isEmpty() && confirms.stream().anyMatch(Confirm::accepted)) {
            failures.remove(destination);
        } else if (failures.size() < MAX_DESTINATIONS || failures.containsKey(destination)) {
            failures.put(destination, new Failure(unconfirmed.orElse(confirms.get(0)), now));
        }
    }

    /** Those to leave alone for a moment, or a large backlog for one would be sent again and again without a break. */
    List<ByteBuffer> paused(Instant now) {
        failures.values().removeIf(failure -> now.isAfter(failure.at().plus(memory)));
        return failures.entrySet().stream()
                .filter(entry -> now.isBefore(entry.getValue().at().plus(PAUSE)))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The last answer, if the destination did not confirm. Sending to it would then take the whole time-out. */
    Optional<Confirm> unconfirmed(ByteBuffer destination) {
        return Optional.ofNullable(failures.get(destination))
                .map(Failure::confirm)
                .filter(FailingDestinations::isUnconfirmed);
    }

    private static boolean isUnconfirmed(Confirm confirm) {
        return confirm.status() == PublishStatus.UNCONFIRMED;
    }
}
