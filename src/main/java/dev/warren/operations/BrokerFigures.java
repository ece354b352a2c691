package dev.warren.operations;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.BrokerQueue;
import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.Declarations;
import dev.warren.doctor.ManagementApi;
import dev.warren.store.RegisteredQueue;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the broker says of queues this moment. A queue is left out where it does not say so quickly. */
@Singleton
class BrokerFigures {
    private final BrokerSupervisor supervisor;
    private final Declarations declarations;
    private final ManagementApi management;
    private final Glance atBroker;
    private final Glance atManagement;

    @Inject
    BrokerFigures(BrokerSupervisor supervisor, Declarations declarations, ManagementApi management, Glances glances) {
        this.supervisor = supervisor;
        this.declarations = declarations;
        this.management = management;
        this.atBroker = glances.create(Duration.ofSeconds(1));
        this.atManagement = glances.create(Duration.ofMillis(500));
    }

    Map<String, Declarations.Depth> depths(List<RegisteredQueue> queues) {
        return !supervisor.connected()
                ? Map.of()
                : atBroker.at(() -> measure(queues)).orElse(Map.of());
    }

    /** Only for the queues that Warren does not consume: the others' workers know better. */
    Map<String, Long> unacked(List<RegisteredQueue> queues) {
        List<String> names = queues.stream()
                .filter(queue -> !queue.settings().handled())
                .map(RegisteredQueue::name)
                .toList();
        if (names.isEmpty() || !supervisor.connected()) {
            return Map.of();
        }
        return atManagement
                .at(() -> {
                    Map<String, Long> unacked = new HashMap<>();
                    names.forEach(
                            name -> management.statistics(name).ifPresent(found -> unacked.put(name, found.unacked())));
                    return unacked;
                })
                .orElse(Map.of());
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
        if (queue.reports().isEmpty() && !queue.settings().shape().scratch()) {
            return BrokerLayout.physicalNames(queue.settings());
        }
        return supervisor.lanes(queue.name()).stream()
                .filter(BrokerQueue::exists)
                .map(BrokerQueue::name)
                .toList();
    }
}
