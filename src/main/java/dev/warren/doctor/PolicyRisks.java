package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.Names;
import jakarta.json.JsonValue;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds the keys of a policy that lose or reorder messages on a queue that Warren uses. Arguments are no defence: the
 * lower of two limits holds, and on a quorum queue a policy's overflow beats the argument.
 */
final class PolicyRisks {
    static final String OVERFLOW = "overflow";
    static final String REJECT_PUBLISH = "reject-publish";
    static final String EXPIRES = "expires";

    private PolicyRisks() {}

    /** For each harmful key of the definition, what it does to this queue. */
    static Map<String, String> of(ApiObject queue, JsonValue definition) {
        ApiObject policy = new ApiObject(definition);
        boolean quorum = queue.text("type").equals("quorum");
        boolean internal = Names.reserved(BrokerLayout.logicalName(queue.name()));
        boolean deadLetters = queue.has("arguments.x-dead-letter-exchange") || policy.has("dead-letter-exchange");
        // From any other queue, what the broker gives up on becomes a dead letter.
        boolean mustKeep = internal || !deadLetters || queue.is("arguments.x-single-active-consumer");
        boolean temporary = queue.has("arguments.x-expires") || queue.is("auto_delete") || queue.is("exclusive");
        boolean limited = policy.has("max-length") || policy.has("max-length-bytes");
        String argument = queue.text("arguments.x-overflow");
        String overflow = argument.isEmpty() ? policy.text(OVERFLOW) : argument;
        boolean dropsHead = (quorum && policy.has(OVERFLOW))
                ? !policy.text(OVERFLOW).equals(REJECT_PUBLISH)
                : (limited && !overflow.startsWith(REJECT_PUBLISH));

        Map<String, String> risks = new TreeMap<>();
        if (policy.has(EXPIRES) && !temporary) {
            risks.put(EXPIRES, "deletes it with its messages when it has no consumer");
        }
        if (policy.has("message-ttl") && mustKeep) {
            risks.put("message-ttl", "removes messages that wait");
        }
        long deliveryLimit = policy.has("delivery-limit") ? policy.count("delivery-limit") : -1;
        if (quorum && mustKeep && deliveryLimit >= 0 && deliveryLimit < BrokerLayout.DELIVERY_LIMIT) {
            risks.put("delivery-limit", "removes messages that were only returned");
        }
        if (dropsHead) {
            risks.put(OVERFLOW, "drops the oldest messages when it is full, and dead-letters without a confirm");
        }
        for (String limit : new String[] {"max-length", "max-length-bytes"}) {
            if (internal && policy.has(limit)) {
                risks.put(limit, "limits the dead letters that it takes");
            }
        }
        return risks;
    }

    /** What the policies that are in effect on the queue do to it. */
    static Map<String, String> inEffect(ApiObject queue) {
        return of(queue, queue.at(QueueProperties.POLICY));
    }

    static String describe(ApiObject queue, Map<String, String> risks) {
        StringBuilder text =
                new StringBuilder("A policy puts the messages of " + FindingText.quoted(queue.name()) + " at risk");
        risks.forEach((key, effect) -> text.append("; ").append(key).append(' ').append(effect));
        return text.append('.').toString();
    }
}
