package dev.warren.runtime;

import dev.warren.broker.BrokerErrors;
import dev.warren.broker.BrokerLayout;
import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.QueueTopology;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import dev.warren.store.BindingTable;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.QueueRegistry;
import dev.warren.store.RegisteredQueue;
import dev.warren.telemetry.FailureLog;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;

/** Removes the bindings that no instance wants, and tells the supervisor what the other instances do with its queues. */
@Singleton
class TopologyCoordinator {
    private static final Logger LOG = Logger.getLogger(TopologyCoordinator.class.getName());
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration UNBIND_BACKOFF = Duration.ofSeconds(30);

    private final BrokerSupervisor supervisor;
    private final QueueRegistry registry;
    private final DatabaseHealth database;
    private final BindingTable bindings;
    private final FailureLog failures = new FailureLog(LOG);
    private final Map<QueueSettings.Binding, Instant> unbindAgainAt = new HashMap<>();

    @Inject
    TopologyCoordinator(
            BrokerSupervisor supervisor, QueueRegistry registry, DatabaseHealth database, BindingTable bindings) {
        this.supervisor = supervisor;
        this.registry = registry;
        this.database = database;
        this.bindings = bindings;
    }

    /** Returns the time until the next step. */
    Duration step() {
        Map<String, QueueTopology> topologies = supervisor.topologies();
        Set<String> unconsumed = new HashSet<>(database.isUp() ? Set.of() : Set.of(BrokerLayout.DEAD));
        topologies.forEach((name, topology) -> {
            registry.stored(name).ifPresent(queue -> topology.registered(queue.settings()));
            if (registry.find(name).filter(this::lacksConsumers).isPresent()) {
                unconsumed.add(name);
            }
        });
        supervisor.keepAlive(unconsumed);
        List<QueueSettings> queues =
                topologies.values().stream().map(QueueTopology::settings).toList();
        if (database.isUp() && !queues.isEmpty() && bindings.update(queues, this::unbind)) {
            supervisor.rebindSoon();
        }
        return INTERVAL;
    }

    /** The other instances' reports are out of date while the database is down. */
    private boolean lacksConsumers(RegisteredQueue queue) {
        return queue.settings().handled()
                && queue.reports().stream()
                        .filter(report -> database.isUp() || report.instance().equals(ThisInstance.ID))
                        .allMatch(report -> report.idle());
    }

    private boolean unbind(String queue, QueueSettings.Binding binding) {
        QueueTopology topology = supervisor.topologies().get(queue);
        unbindAgainAt.values().removeIf(Instant.now()::isAfter);
        try {
            return topology != null
                    && supervisor.connected()
                    && !unbindAgainAt.containsKey(binding)
                    && topology.unbind(binding);
        } catch (IOException e) {
            unbindAgainAt.put(binding, Instant.now().plus(UNBIND_BACKOFF));
            failures.log("Queue " + queue, "an old binding cannot be removed: " + BrokerErrors.describe(e), null);
            return false;
        }
    }
}
