package dev.warren.operations;

import dev.warren.config.Durations;
import dev.warren.config.QueueSettings;
import dev.warren.config.QueueShape;
import dev.warren.store.RegisteredQueue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A queue's settings as they are in effect, written as in the settings file. */
final class EffectiveSettings {
    private static final String NONE = "none";

    private EffectiveSettings() {}

    static Map<String, String> of(RegisteredQueue registered) {
        QueueSettings queue = registered.settings();
        QueueShape shape = queue.shape();
        Map<String, String> all = new LinkedHashMap<>();
        QueueSettings.KEYS.forEach(key -> all.put(key, queue.given().getOrDefault(key, NONE)));
        all.put("name", queue.name());
        all.put("handler", registered.handlerName());
        all.put("declare", Boolean.toString(queue.declare()));
        all.put("id", queue.id().toString());
        all.put("message-type", queue.messageType().toString());
        all.put("conflicts", queue.dropConflicts() ? "drop" : "dead-letter");
        all.put(
                "retry",
                queue.retry().isEmpty()
                        ? NONE
                        : queue.retry().stream().map(Durations::format).collect(Collectors.joining(",")));
        all.put("workers", Integer.toString(queue.ordered() ? 1 : queue.workers()));
        all.put("prefetch", Integer.toString(queue.prefetch(registered.groupCommit())));
        all.put("timeout", Durations.format(queue.timeout()));
        all.put("type", shape.classic() ? "classic" : "quorum");
        all.put("lazy", Boolean.toString(shape.lazy()));
        all.put("auto-delete", Boolean.toString(shape.autoDelete()));
        all.put("exclusive", Boolean.toString(shape.exclusive()));
        all.put("shards", Integer.toString(shape.shards()));
        all.put("key", queue.key().toString());
        all.put("ordered", Boolean.toString(queue.ordered()));
        if (queue.holdsDeadLetters()) {
            all.keySet().retainAll(List.of("name", "handler", "declare", "bindings", "id", "message-type"));
        }
        return all;
    }
}
