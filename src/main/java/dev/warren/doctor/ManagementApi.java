package dev.warren.doctor;

import dev.warren.config.Authority;
import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Figures for the queue status. One listing serves all queues, so a silent broker costs one time-out. */
@Singleton
public class ManagementApi {
    private static final Duration MAX_AGE = Duration.ofSeconds(3);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final String UNACKED = "messages_unacknowledged";

    private final CachedValue<Map<String, Long>> queues;

    @Inject
    public ManagementApi(Settings settings) {
        ManagementClient client = new ManagementClient(settings);
        String path = "queues/" + Authority.encode(settings.brokers().get(0).virtualHost());
        queues = new CachedValue<>(() -> byName(new ManagementReader(client, TIMEOUT).paged(path, "name," + UNACKED)));
    }

    /** Some seconds old, for a physical queue in Warren's virtual host. Empty if the broker does not say, for whatever reason. */
    public Optional<Long> unacked(String queue) {
        return Optional.ofNullable(queues.get(MAX_AGE).get(queue));
    }

    private static Map<String, Long> byName(ApiList queues) {
        Map<String, Long> byName = new HashMap<>();
        for (ApiObject queue : queues.where(item -> item.has(UNACKED)).items()) {
            byName.put(queue.name(), queue.count(UNACKED));
        }
        return byName;
    }
}
