package dev.warren.test;

import dev.warren.broker.BrokerLayout;
import dev.warren.store.RegisteredQueue;
import dev.warren.store.StandaloneDatabase.Activity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides over several looks whether queues are idle. No single look sees the outbox, the broker and the workers at one
 * moment, and instances report only once a second. So nothing may change until each has reported again.
 */
final class IdleCheck {
    /** A delivery on its way from the broker is in no count. */
    private static final Duration IN_TRANSIT = Duration.ofMillis(250);

    private final RunningWarren warren;
    private final List<String> queues;
    private @Nullable Activity quietSince;
    private boolean reportedAgain;

    /** An empty list means every queue that a running instance handles. */
    IdleCheck(RunningWarren warren, List<String> queues) {
        this.warren = warren;
        this.queues = queues;
    }

    /** Takes one look, and returns why the queues are not known to be idle. */
    Optional<String> whyNotIdle() {
        List<String> work = work();
        Activity now = warren.database().activity(queues);
        if (!work.isEmpty() || quietSince == null || !quietSince.changes().equals(now.changes())) {
            quietSince = work.isEmpty() ? now : null;
            reportedAgain = false;
        } else if (reportedAgain) {
            return Optional.empty();
        } else {
            reportedAgain = now.oldestReport().isAfter(quietSince.at().plus(IN_TRANSIT));
        }
        return Optional.of(work.isEmpty() ? "They have not been idle for long enough." : String.join(" ", work));
    }

    private List<String> work() {
        List<String> work = new ArrayList<>();
        warren.notStarted().ifPresent(work::add);
        warren.database().due(queues).stream().map(RunningWarren::describe).forEach(work::add);
        Map<String, RegisteredQueue> running = warren.runningQueues();
        for (String name : queues.isEmpty() ? running.keySet() : queues) {
            RegisteredQueue queue = running.get(name);
            if (queue == null
                    || (queue.settings().handled() && warren.ready(queue) + RunningWarren.unacked(queue) > 0)) {
                work.add(warren.describeQueue(name));
            }
        }
        if (warren.ready(BrokerLayout.DEAD) > 0) {
            work.add("The broker's queue " + BrokerLayout.DEAD + " has dead letters that are not stored yet.");
        }
        return work;
    }
}
