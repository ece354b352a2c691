package dev.warren.doctor;

import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares Warren's queues with what its settings would declare. */
final class QueueArguments {
    private static final String TYPE = "x-queue-type";

    private static final Advice DIFFERENT = new Advice(
            Severity.WARNING,
            "Warren consumes the queue as it is, so these settings have no effect, and the broker may discard messages"
                    + " that Warren would keep.",
            "Make the settings match the queue. Or stop its producers, let it drain and delete it: Warren declares it anew.");
    private static final Advice MISSING = new Advice(
            Severity.WARNING,
            "Messages for it are refused, or dropped if their publisher does not set mandatory.",
            "Look at the queue's state in Warren for the cause. With declare=false, its producer must declare it.");

    private QueueArguments() {}

    static Verdict compare(Collection<ExpectedQueue> expected, Listing ownQueues) {
        Verdict verdict = new Verdict("queue-arguments");
        Map<String, Item> byName = new HashMap<>();
        ownQueues.items().forEach(queue -> byName.put(queue.name(), queue));
        for (ExpectedQueue wanted : expected) {
            Item queue = byName.get(wanted.name());
            if (queue != null) {
                List<String> differences = differences(wanted, queue);
                if (!differences.isEmpty()) {
                    verdict.found(Words.queue(queue), String.join("; ", differences) + ".", DIFFERENT);
                }
            } else if (ownQueues.gaps().isEmpty()) {
                verdict.found("queue " + Words.quoted(wanted.name()), "It does not exist.", MISSING);
            } else {
                ownQueues.gaps().forEach(verdict::unchecked);
            }
        }
        return verdict;
    }

    private static List<String> differences(ExpectedQueue expected, Item queue) {
        Map<String, String> wanted = new HashMap<>(Map.of(TYPE, "classic"));
        expected.arguments().forEach((key, value) -> wanted.put(key, value.toString()));
        wanted.put("durable", String.valueOf(expected.durable()));

        Map<String, String> found = new HashMap<>();
        if (queue.at("arguments") instanceof JsonObject arguments) {
            arguments.forEach((key, value) -> found.put(key, Words.plain(value)));
        }
        // Some versions add the type to the arguments, and some do not.
        found.put(TYPE, queue.text("type"));
        found.put("durable", String.valueOf(queue.is("durable")));

        Set<String> keys = new TreeSet<>(wanted.keySet());
        keys.addAll(found.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(wanted.get(key), found.get(key)))
                .map(key -> Texts.forLog(key) + " is " + shown(found.get(key)) + " in the broker and "
                        + shown(wanted.get(key)) + " in the settings")
                .toList();
    }

    private static String shown(@Nullable String value) {
        return value == null ? "not set" : Words.quoted(value);
    }
}
