package dev.warren.operations;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.BrokerQueue;
import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.Declarations;
import dev.warren.config.Destinations;
import dev.warren.doctor.Doctor;
import dev.warren.doctor.ManagementApi;
import dev.warren.store.HeldStatus;
import dev.warren.store.HeldStatus.QueueCounts;
import dev.warren.store.HeldStatus.RelayBacklog;
import dev.warren.store.QueueTable;
import dev.warren.store.RegisteredQueue;
import dev.warren.store.Sql;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the broker and the database say this moment. A figure is left out where they do not say so quickly. */
@Singleton
class LiveFigures {
    /** The database's figures. {@code stale} marks the last known, which stand in while it does not answer. */
    record Stored(
            Map<String, QueueCounts> counts,
            Map<String, Double> rates,
            RelayBacklog relay,
            int instances,
            boolean stale) {}

    private final BrokerSupervisor supervisor;
    private final Declarations declarations;
    private final ManagementApi management;
    private final Transactions transactions;
    private final TimedProbe brokerProbe = new TimedProbe(Duration.ofSeconds(1));
    private final TimedProbe managementProbe = new TimedProbe(Duration.ofMillis(500));
    private final TimedProbe databaseProbe = new TimedProbe(Duration.ofSeconds(3));
    private final TimedProbe doctorProbe = new TimedProbe(Duration.ofSeconds(1));
    private volatile @Nullable Stored last;

    @Resource
    ManagedExecutorService executor;

    @Inject
    LiveFigures(
            BrokerSupervisor supervisor,
            Declarations declarations,
            ManagementApi management,
            Transactions transactions) {
        this.supervisor = supervisor;
        this.declarations = declarations;
        this.management = management;
        this.transactions = transactions;
    }

    /** Empty if the database has never answered. */
    Optional<Stored> stored() {
        return databaseProbe.call(executor, () -> transactions.run(this::count)).or(() -> Optional.ofNullable(last));
    }

    Optional<RelayBacklog> relayBacklog(Destinations allowed) {
        return databaseProbe.call(executor, () -> transactions.run(sql -> HeldStatus.relayBacklog(sql, allowed)));
    }

    /** A large broker takes long to read, which then goes on in the background. */
    void refresh(Doctor doctor) {
        var unused = doctorProbe.call(executor, doctor::refresh);
    }

    Map<String, Declarations.Depth> depths(List<RegisteredQueue> queues) {
        return supervisor.connected()
                ? brokerProbe.call(executor, () -> measure(queues)).orElse(Map.of())
                : Map.of();
    }

    /** Only for the queues that Warren does not consume: the others' workers know better. */
    Map<String, Long> unacked(List<RegisteredQueue> queues) {
        List<String> names = queues.stream()
                .filter(queue -> !queue.settings().handled())
                .map(RegisteredQueue::name)
                .toList();
        return names.isEmpty() || !supervisor.connected()
                ? Map.of()
                : managementProbe.call(executor, () -> askManagement(names)).orElse(Map.of());
    }

    private Stored count(Sql sql) {
        Stored now = new Stored(
                HeldStatus.counts(sql),
                QueueTable.rates(sql),
                HeldStatus.relayBacklog(sql, Destinations.ALL),
                QueueTable.runningInstances(sql),
                false);
        last = new Stored(now.counts(), now.rates(), now.relay(), now.instances(), true);
        return now;
    }

    private Map<String, Long> askManagement(List<String> names) {
        Map<String, Long> unacked = new HashMap<>();
        names.forEach(name -> management.unacked(name).ifPresent(count -> unacked.put(name, count)));
        return unacked;
    }

    private Map<String, Declarations.Depth> measure(List<RegisteredQueue> queues) throws IOException {
        Map<String, Declarations.Depth> depths = new HashMap<>();
        for (RegisteredQueue queue : queues) {
            for (String name : physicalNames(queue)) {
                declarations
                        .depth(name)
                        .ifPresent(depth -> depths.merge(
                                queue.name(),
                                depth,
                                (one, other) -> new Declarations.Depth(
                                        one.ready() + other.ready(), one.consumers() + other.consumers())));
            }
        }
        return depths;
    }

    /** Another instance's queue is left to its report. Looking at an abandoned scratch queue would keep it alive. */
    private List<String> physicalNames(RegisteredQueue queue) {
        if (queue.reports().isEmpty() && !queue.settings().shape().temporary()) {
            return BrokerLayout.physicalNames(queue.settings());
        }
        return supervisor.brokerQueues(queue.name()).stream()
                .filter(BrokerQueue::exists)
                .map(BrokerQueue::name)
                .toList();
    }
}
