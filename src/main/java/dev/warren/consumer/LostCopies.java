package dev.warren.consumer;

import dev.warren.broker.BrokerQueue;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.store.Database;
import dev.warren.store.HeldMessages;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * A held row waits for its copy for good, so one whose copy the broker has lost is sent again: at once if the queue was
 * seen to vanish, and otherwise when the queue is empty and the copy is long overdue. A spare copy does no harm.
 */
@Singleton
class LostCopies {
    private record Check(int incarnations, Instant next) {}

    private final Database database;
    private final Duration holdTimeout;
    private final Map<String, Check> lastChecks = new HashMap<>();

    @Inject
    LostCopies(Database database, Settings settings) {
        this.database = database;
        this.holdTimeout = settings.holdTimeout();
    }

    void resend(ManagedQueue managed) {
        QueueSettings queue = managed.settings();
        if (!queue.handled() || !managed.isConnected()) {
            return;
        }
        Check last = lastChecks.getOrDefault(queue.name(), new Check(0, Instant.EPOCH));
        int incarnations = managed.brokerQueues().stream()
                .mapToInt(BrokerQueue::incarnation)
                .sum();
        boolean vanished = incarnations != last.incarnations();
        if (vanished || (managed.ready() == 0 && Instant.now().isAfter(last.next()))) {
            Duration overdue = vanished ? Duration.ZERO : holdTimeout.plus(queue.timeout());
            database.transaction(sql -> HeldMessages.resend(sql, queue.name(), overdue));
            lastChecks.put(queue.name(), new Check(incarnations, Instant.now().plus(holdTimeout.dividedBy(5))));
        }
    }
}
