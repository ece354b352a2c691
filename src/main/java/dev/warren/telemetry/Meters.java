package dev.warren.telemetry;

import static java.util.Objects.requireNonNull;

import dev.warren.PublishStatus;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;
import org.eclipse.microprofile.metrics.Timer;

/** The publisher's counters and timers. Each is registered before it is first used, so that a rate starts from zero. */
@Singleton
public class Meters {

    private final Map<PublishStatus, Counter> publishes = new EnumMap<>(PublishStatus.class);
    private final Timer confirms;
    private final Counter sentReplies;
    private final Counter droppedReplies;

    @Inject
    Meters(MetricRegistry registry) {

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

    public static Metadata describe(String name, String description) {
        return Metadata.builder().withName(name).withDescription(description).build();
    }
}
