package dev.warren.store;

import dev.warren.config.Names;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queues of all instances. Each instance writes its own and reads everyone's once a second, and answers from that
 * copy, so that publishing and the status page go on while the database is down.
 */
@Singleton
public class QueueRegistry {
    private static final Duration LIMIT = Duration.ofSeconds(3);

    /** The queues as last read, and how much of this instance's counts they include. */
    private record Snapshot(
            Map<String, RegisteredQueue> queues,
            Map<String, LocalQueue.Counts> counted,
            @Nullable Instant at) {}

    private final Database database;
    private final Map<String, LocalQueue> local = new ConcurrentSkipListMap<>();
    private final Map<String, QueueSettings> written = new HashMap<>();
    private volatile Snapshot snapshot = new Snapshot(Map.of(), Map.of(), null);

    @Inject
    QueueRegistry(Database database) {
        this.database = database;
    }

    public void add(LocalQueue queue) {
        local.put(queue.settings().name(), queue);
    }

    /** When the registry was last read; empty until the database has been reached. */
    public Optional<Instant> readAt() {
        return Optional.ofNullable(snapshot.at());
    }

    /** This instance's settings for the queue or, failing that, another's. */
    public @Nullable QueueSettings settings(String name) {
        LocalQueue own = local.get(name);
        return own != null
                ? own.settings()
                : stored(name).map(RegisteredQueue::settings).orElse(null);
    }

    /** Whether another application's dead letter can have failed in a queue of that name. */
    public boolean mayBeOrigin(String name) {
        QueueSettings known = settings(name);
        return Names.usable(name) && (known == null || !known.holdsDeadLetters());
    }

    /** The queue as the database had it when last read. */
    public Optional<RegisteredQueue> stored(String name) {
        return Optional.ofNullable(snapshot.queues().get(name));
    }

    /** The queue, with this instance's part as it is this moment. */
    public Optional<RegisteredQueue> find(String name) {
        Snapshot known = snapshot;
        RegisteredQueue stored = known.queues().get(name);
        LocalQueue own = local.get(name);
        if (own == null) {
            return Optional.ofNullable(stored);
        }
        List<QueueReport> reports = new ArrayList<>(stored == null ? List.of() : stored.reports());
        reports.removeIf(report -> report.instance().equals(ThisInstance.ID));
        reports.add(own.report());
        reports.sort(Comparator.comparing(QueueReport::instance));
        long uncounted = own.counts().processed()
                - known.counted().getOrDefault(name, LocalQueue.Counts.ZERO).processed();
        return Optional.of(new RegisteredQueue(
                own.settings(),
                own.handlerName(),
                own.groupCommit(),
                stored == null ? null : stored.pausedAt(),
                uncounted + (stored == null ? 0 : stored.processed()),
                reports));
    }

    /** By name. */
    public List<RegisteredQueue> all() {
        return Stream.concat(local.keySet().stream(), snapshot.queues().keySet().stream())
                .distinct()
                .sorted()
                .flatMap(name -> find(name).stream())
                .toList();
    }

    /** Writes this instance's queues and reports, and reads everyone's. */
    public synchronized void exchange() {
        Snapshot before = snapshot;
        Map<String, QueueSettings> registering = new HashMap<>();
        Map<String, LocalQueue.Counts> counted = new HashMap<>();
        Map<String, RegisteredQueue> queues = database.transaction(LIMIT, sql -> {
            QueueTable.lock(sql);
            List<QueueTable.Update> updates = new ArrayList<>();
            local.forEach((name, queue) -> {
                if (!before.counted().containsKey(name)) {
                    QueueTable.lastReport(sql, name).ifPresent(queue::continueFrom);
                }
                boolean replace = queue.hasFinalSettings() && !queue.settings().equals(written.get(name));
                if (replace || !before.queues().containsKey(name)) {
                    QueueTable.register(sql, queue, replace);
                }
                if (replace) {
                    registering.put(name, queue.settings());
                }
                LocalQueue.Counts now = queue.counts();
                LocalQueue.Counts earlier = before.counted().getOrDefault(name, LocalQueue.Counts.ZERO);
                counted.put(name, now);
                updates.add(new QueueTable.Update(
                        name,
                        queue.report(),
                        new LocalQueue.Counts(now.processed() - earlier.processed(), now.failed() - earlier.failed())));
            });
            QueueTable.report(sql, updates);
            return QueueTable.read(sql);
        });
        written.putAll(registering);
        snapshot = new Snapshot(queues, counted, Instant.now());
    }

    /** Records the last counts, and lets the other instances take over this one's shards at once. */
    public void deregister() {
        exchange();
        database.transaction(LIMIT, QueueTable::removeThisInstance);
    }
}
