package dev.warren.telemetry;

import static java.util.Objects.requireNonNull;

import dev.warren.PublishStatus;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;
import org.eclipse.microprofile.metrics.Timer;

/** This instance's counters and timers. Each is registered before it is first used, so that a rate starts from zero. */
@Singleton
public class Meters {
    /** How a message left a worker. */
    public enum Result {
        PROCESSED,
        DUPLICATE,
        RETRIED,
        PARKED,
        DEAD
    }

    /** One queue's meters. */
    public static final class OfQueue {
        private final Map<Result, Counter> results = new EnumMap<>(Result.class);
        private final Timer transactions;

        private OfQueue(MetricRegistry registry, String queue) {
            Tag tag = new Tag("queue", queue);
            for (Result result : Result.values()) {
                results.put(
                        result,
                        registry.counter(
                                describe("warren.messages", "Messages that workers have settled"),
                                tag,
                                new Tag("outcome", result.name().toLowerCase(Locale.ROOT))));
            }
            transactions = registry.timer(
                    describe("warren.handling", "Time from the claim to the commit, for one message or one group"),
                    tag);
        }

        public void count(Result result, int messages) {
            requireNonNull(results.get(result)).inc(messages);
        }

        public void handled(Duration took) {
            transactions.update(took);
        }
    }

    private final MetricRegistry registry;
    private final Map<PublishStatus, Counter> publishes = new EnumMap<>(PublishStatus.class);
    private final Timer confirms;
    private final Counter sentReplies;
    private final Counter droppedReplies;
    private final Map<String, OfQueue> queues = new ConcurrentHashMap<>();

    @Inject
    Meters(MetricRegistry registry) {
        this.registry = registry;
        for (PublishStatus status : PublishStatus.values()) {
            publishes.put(
                    status,
                    registry.counter(
                            describe("warren.publishes", "Messages given to the publisher"),
                            new Tag("result", status.word())));
        }
        confirms = registry.timer(describe("warren.confirm", "Time from a publish to the broker's answer"));
        Metadata replies = describe("warren.replies", "Replies to requests");
        sentReplies = registry.counter(replies, new Tag("result", "sent"));
        droppedReplies = registry.counter(replies, new Tag("result", "dropped"));
    }

    public OfQueue of(String queue) {
        return queues.computeIfAbsent(queue, name -> new OfQueue(registry, name));
    }

    public void published(PublishStatus status) {
        requireNonNull(publishes.get(status)).inc();
    }

    public void confirmed(Duration took) {
        confirms.update(took);
    }

    public void replySent() {
        sentReplies.inc();
    }

    public void replyDropped() {
        droppedReplies.inc();
    }

    private static Metadata describe(String name, String description) {
        return Metadata.builder().withName(name).withDescription(description).build();
    }
}
