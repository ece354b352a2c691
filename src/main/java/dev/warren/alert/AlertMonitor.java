package dev.warren.alert;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Opens, clears and delivers the alerts of one kind. An instance that has an alert due takes that kind's lock, and keeps it
 * until all have cleared and been delivered. So an outage that only one instance has is not cleared by the others.
 */
final class AlertMonitor {
    /** So that a long queue for a slow webhook does not hold up the other kinds. */
    private static final int MAX_SENDS_PER_STEP = 10;

    /**
     * Where the {@link AlertState} is kept, as text.
     *
     * @param acquire returns it under the lock, or nothing if the lock cannot be had. Told that no alert is due, it gives up
     *     the lock on an empty text instead.
     */
    record Store(Function<Boolean, Optional<String>> acquire, Consumer<String> save) {}

    private final Store store;
    private final List<AlertDestination> destinations;
    private final Duration settle;
    private final InstantSource clock;
    private final Map<String, Pacing> pacing = new HashMap<>();
    private @Nullable ConditionHistory history;

    AlertMonitor(Store store, List<AlertDestination> destinations, Duration settle, InstantSource clock) {
        this.store = store;
        this.destinations = destinations;
        this.settle = settle;
        this.clock = clock;
    }

    /** With null, it is not known what is wrong now: nothing opens or clears, but deliveries go on. */
    void step(@Nullable List<Condition> present) {
        Instant now = clock.instant();
        ConditionHistory seen = history == null || present == null ? ConditionHistory.beginning(now, settle) : history;
        seen = present == null ? seen : seen.with(present, now);
        List<Alert> due = seen.due();
        Optional<String> stored = store.acquire().apply(!due.isEmpty());
        // Without the lock, the time starts again. Else an instance that is slow to see a recovery would repeat the
        // alert.
        history = stored.isEmpty() || present == null ? null : seen;
        if (stored.isEmpty()) {
            return;
        }
        AlertState before = AlertState.parse(stored.get());
        List<String> names = destinations.stream().map(AlertDestination::name).toList();
        AlertState state = before.next(due, seen::hasEnded, names, now);
        // Saved first, so that a delivery that a crash repeats has the same id.
        if (!state.equals(before)) {
            store.save().accept(state.text());
        }
        for (AlertDestination destination : destinations) {
            state = deliver(state, destination);
        }
    }

    private AlertState deliver(AlertState state, AlertDestination destination) {
        String name = destination.name();
        for (int i = 0; i < MAX_SENDS_PER_STEP; i++) {
            List<Alert> unsent = state.unsentTo(name);
            Pacing pace = pacing.getOrDefault(name, Pacing.NONE);
            if (unsent.isEmpty() || !pace.allows(clock.instant())) {
                break;
            }
            List<Alert> batch = destination.mail() ? unsent : unsent.subList(0, 1);
            if (!destination.send().test(batch)) {
                pacing.put(name, pace.afterFailure(unsent.get(0), clock.instant()));
                break;
            }
            if (destination.mail()) {
                pacing.put(name, pace.afterMail(clock.instant()));
            }
            state = state.delivered(name, batch.size());
            store.save().accept(state.text());
        }
        return state;
    }
}
