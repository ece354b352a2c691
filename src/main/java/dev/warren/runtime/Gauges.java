package dev.warren.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.warren.operations.Caller;
import dev.warren.operations.Overview;
import dev.warren.operations.QueueStatus;
import dev.warren.operations.Queues;
import dev.warren.telemetry.Meters;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;
import org.jspecify.annotations.Nullable;

/** The gauges. A scrape reads only what {@link #refresh} last found, and a figure that is not known is NaN. */
@Singleton
class Gauges {
    private final MetricRegistry registry;
    private final Queues queues;
    private final Overview overview;
    private final Map<List<Object>, Double> values = new ConcurrentHashMap<>();

    /** The gauges that the refresh under way has not set yet. */
    private final Set<List<Object>> stale = new HashSet<>();

    @Inject
    Gauges(MetricRegistry registry, Queues queues, Overview overview) {
        this.registry = registry;
        this.queues = queues;
        this.overview = overview;
    }

    void refresh() {
        stale.addAll(values.keySet());
        refresh(overview.status(Caller.INTERNAL));
        queues.all(Caller.INTERNAL).forEach(this::refresh);
        stale.forEach(key -> values.put(key, Double.NaN));
    }

    private void refresh(Overview.Status status) {
        set(
                "broker.up",
                "Whether this instance can consume and publish",
                status.broker().up());
        set(
                "database.up",
                "Whether this instance can write to the database",
                status.database().up());
        set("instances", "Instances that are running", status.instances());
        set("dead.letters", "Open dead letters of all queues", status.dead());
        set("unreadable", "Messages in warren.unreadable", status.unreadable());
        set("outbox.lag.seconds", "How long the relay's oldest message has been due", status.outboxLagSeconds());
        set("outbox.unsendable", "Pending messages whose last sending failed", status.unsendable());
    }

    private void refresh(QueueStatus queue) {
        Tag tag = new Tag("queue", queue.name());
        Instant now = Instant.now();
        long age = Math.max(0, requireNonNullElse(queue.oldestAt(), now).until(now, ChronoUnit.SECONDS));
        set("queue.ready", "Messages in the broker that no consumer has", queue.ready(), tag);
        set("queue.unacked", "Messages that consumers have", queue.unacked(), tag);
        set("queue.consumers", "Consumers over all instances", queue.consumers(), tag);
        set("queue.scheduled", "Outbox and delayed messages", queue.scheduled(), tag);
        set("queue.retrying", "Messages that wait for another attempt", queue.retrying(), tag);
        set("queue.parked", "Messages that wait behind another with their key", queue.parked(), tag);
        set("queue.dead", "Open dead letters", queue.dead(), tag);
        set("queue.waiting", "Whether the queue cannot run", queue.state() == QueueStatus.State.WAITING, tag);
        set("queue.paused", "Whether the queue is paused", queue.state() == QueueStatus.State.PAUSED, tag);
        set(
                "queue.oldest.age.seconds",
                "How long the oldest message has been queued",
                queue.ready() == null ? null : age,
                tag);
    }

    private void set(String name, String description, boolean value, Tag... tags) {
        set(name, description, value ? 1 : 0, tags);
    }

    private void set(String name, String description, @Nullable Number value, Tag... tags) {
        List<Object> key = List.of(name, List.of(tags));
        stale.remove(key);
        if (values.put(key, value == null ? Double.NaN : value.doubleValue()) == null) {
            registry.gauge(
                    Meters.describe("warren." + name, description), () -> values.getOrDefault(key, Double.NaN), tags);
        }
    }
}
