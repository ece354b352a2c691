package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.doctor.Report.Severity;
import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares Warren's queues with what its settings would declare, and checks the policies on them. */
final class QueueArguments {
    private static final String TYPE = "x-queue-type";

    private static final FindingType DIFFERENT = new FindingType(
            Severity.WARNING,
            "Warren consumes the queue as it is, so these settings have no effect, and the broker may discard messages"
                    + " that Warren would keep.",
            "Make the settings match the queue. Or stop its producers, let it drain and delete it: Warren declares it anew.");
    private static final FindingType MISSING = new FindingType(
            Severity.WARNING,
            "Messages for it are refused, or dropped if their publisher does not set mandatory.",
            "Look at the queue's state in Warren for the cause. With declare=false, its producer must declare it.");
    private static final FindingType UNSAFE_POLICY = new FindingType(
            Severity.CRITICAL,
            "The broker can discard messages that it had confirmed, above all while a queue is paused or the database is down.",
            "Leave this queue out of the policy's pattern, or give Warren's management login the policymaker tag. Warren"
                    + " cannot override an operator policy, and sets none on a queue with declare=false.");

    private QueueArguments() {}

    static RuleResult compare(Collection<ExpectedQueue> expected, ApiList ownQueues) {
        RuleResult result = new RuleResult("queue-arguments");
        Map<String, ApiObject> byName = new HashMap<>();
        ownQueues.items().forEach(queue -> byName.put(queue.name(), queue));
        Set<String> used = new HashSet<>(Set.of(BrokerLayout.DEAD, BrokerLayout.UNREADABLE));
        expected.forEach(queue -> used.add(queue.name()));
        for (ApiObject queue : result.read(ownQueues.where(one -> used.contains(one.name())), QueueProperties.POLICY)) {
            Map<String, String> risks = PolicyRisks.inEffect(queue);
            if (!risks.isEmpty()) {
                result.found(FindingText.queue(queue), PolicyRisks.describe(queue, risks), UNSAFE_POLICY);
            }
        }
        for (ExpectedQueue wanted : expected) {
            Map<String, Object> arguments = wanted.arguments();
            if (arguments == null) {
                continue;
            }
            ApiObject queue = byName.get(wanted.name());
            if (queue != null) {
                List<String> differences = differences(arguments, wanted.durable(), queue);
                if (!differences.isEmpty()) {
                    result.found(FindingText.queue(queue), String.join("; ", differences) + ".", DIFFERENT);
                }
            } else if (ownQueues.gaps().isEmpty()) {
                result.found("queue " + FindingText.quoted(wanted.name()), "It does not exist.", MISSING);
            }
        }
        return result;
    }

    private static List<String> differences(Map<String, Object> expected, boolean durable, ApiObject queue) {
        Map<String, String> wanted = new HashMap<>(Map.of(TYPE, "classic"));
        expected.forEach((key, value) -> wanted.put(key, value.toString()));
        wanted.put("durable", String.valueOf(durable));

        Map<String, String> found = new HashMap<>();
        if (queue.at("arguments") instanceof JsonObject arguments) {
            arguments.forEach((key, value) -> found.put(key, FindingText.unquoted(value)));
        }
        // Some versions add the type to the arguments, and some do not.
        found.put(TYPE, queue.text("type"));
        found.put("durable", String.valueOf(queue.is("durable")));

        Set<String> keys = new TreeSet<>(wanted.keySet());
        keys.addAll(found.keySet());
        keys.remove(BrokerLayout.DISCONNECTED_TIMEOUT); // a queue without it is as safe
        return keys.stream()
                .filter(key -> !Objects.equals(wanted.get(key), found.get(key)))
                .map(key -> Texts.forLog(key) + " is " + shown(found.get(key)) + " in the broker and "
                        + shown(wanted.get(key)) + " in the settings")
                .toList();
    }

    private static String shown(@Nullable String value) {
        return value == null ? "not set" : FindingText.quoted(value);
    }
}
