package dev.warren.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.warren.operations.Overview;
import dev.warren.operations.QueueStatus;
import dev.warren.operations.Queues;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.MetricUnits;
import org.eclipse.microprofile.metrics.Tag;
import org.jspecify.annotations.Nullable;

/** The gauges. A scrape reads only what {@link #refresh} last found, and a figure that is not known is NaN. */
@Singleton
class Gauges {
    private final MetricRegistry registry;
    private final Queues queues;
    private final Overview overview;
    private final Map<List<Object>, Double> values = new ConcurrentHashMap<>();

    @Inject
    Gauges(MetricRegistry registry, Queues queues, Overview overview) {
        this.registry = registry;
        this.queues = queues;
        this.overview = overview;
    }

    void refresh() {
        Set<List<Object>> gone = new HashSet<>(values.keySet());
        Setter setter = (name, description, value, tags) -> gone.remove(set(name, description, value, tags));
        describe(overview.status(), setter);
        queues.all().forEach(queue -> describe(queue, setter));
        gone.forEach(key -> values.put(key, Double.NaN));
    }

    private interface Setter {
        void set(String name, String description, @Nullable Number value, Tag... tags);
    }

    private static void describe(Overview.Status status, Setter gauge) {
        gauge.set(
                "broker.up",
                "Whether this instance can consume and publish",
                bit(status.broker().up()));
        gauge.set(
                "database.up",
                "Whether this instance can write to the database",
                bit(status.database().up()));
        gauge.set("instances", "Instances that are running", status.instances());
        gauge.set("dead.letters", "Open dead letters of all queues", status.dead());
        gauge.set("unreadable", "Messages in warren.unreadable", status.unreadable());
        gauge.set("outbox.lag.seconds", "How long the relay's oldest message has been due", status.outboxLagSeconds());
        gauge.set("outbox.unsendable", "Pending messages whose last sending failed", status.unsendable());
    }

    private static void describe(QueueStatus queue, Setter gauge) {
        Tag tag = new Tag("queue", queue.name());
        Instant oldest = requireNonNullElse(queue.oldestAt(), Instant.now());
        gauge.set("queue.ready", "Messages in the broker that no consumer has", queue.ready(), tag);
        gauge.set("queue.unacked", "Messages that consumers have", queue.unacked(), tag);
        gauge.set("queue.consumers", "Consumers over all instances", queue.consumers(), tag);
        gauge.set("queue.scheduled", "Outbox and delayed messages", queue.scheduled(), tag);
        gauge.set("queue.retrying", "Messages that wait for another attempt", queue.retrying(), tag);
        gauge.set("queue.parked", "Messages that wait behind another with their key", queue.parked(), tag);
        gauge.set("queue.dead", "Open dead letters", queue.dead(), tag);
        gauge.set(
                "queue.waiting", "Whether the queue cannot run", bit(queue.state() == QueueStatus.State.WAITING), tag);
        gauge.set("queue.paused", "Whether the queue is paused", bit(queue.state() == QueueStatus.State.PAUSED), tag);
        gauge.set(
                "queue.oldest.age.seconds",
                "At most how long a ready message has been queued",
                queue.ready() == null
                        ? null
                        : Long.valueOf(Math.max(
                                0, Duration.between(oldest, Instant.now()).toSeconds())),
                tag);
    }

    private List<Object> set(String name, String description, @Nullable Number value, Tag... tags) {
        List<Object> key = List.of(name, List.of(tags));
        if (values.put(key, value == null ? Double.NaN : value.doubleValue()) == null) {
            registry.gauge(
                    Metadata.builder()
                            .withName("warren." + name)
                            .withDescription(description)
                            .withUnit(MetricUnits.NONE)
                            .build(),
                    () -> values.getOrDefault(key, Double.NaN),
                    tags);
        }
        return key;
    }

    private static int bit(boolean value) {
        return value ? 1 : 0;
    }
}
