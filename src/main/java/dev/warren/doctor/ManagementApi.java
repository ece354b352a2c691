package dev.warren.doctor;

import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Figures for the queue status. One listing serves all queues, so a silent broker costs one time-out. */
@Singleton
public class ManagementApi {
    private static final Duration REST = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final String UNACKED = "messages_unacknowledged";
    private static final String HEAD = "head_message_timestamp";

    /** The end of the year 9999. A producer may put anything there, often milliseconds. */
    private static final long LAST_SECOND = 253_402_300_799L;

    private final Cached<Map<String, QueueStatistics>> queues;

    @Inject
    public ManagementApi(Settings settings) {
        ManagementClient client = new ManagementClient(settings);
        String path = ManagementClient.queuesIn(settings.brokers().get(0).virtualHost());
        queues = new Cached<>(
                REST, () -> byName(new Visit(client, PATIENCE).paged(path, String.join(",", "name", UNACKED, HEAD))));
    }

    /** For a physical queue in Warren's virtual host. Empty if the broker does not say, for whatever reason. */
    public Optional<QueueStatistics> statistics(String queue) {
        return Optional.ofNullable(queues.get().get(queue));
    }

    private static Map<String, QueueStatistics> byName(Listing queues) {
        Map<String, QueueStatistics> byName = new HashMap<>();
        for (Item queue : queues.where(item -> item.has(UNACKED)).items()) {
            Optional<Instant> head = Optional.of(queue.count(HEAD))
                    .filter(seconds -> seconds > 0 && seconds <= LAST_SECOND)
                    .map(Instant::ofEpochSecond);
            byName.put(queue.name(), new QueueStatistics(queue.count(UNACKED), head));
        }
        return byName;
    }
}
