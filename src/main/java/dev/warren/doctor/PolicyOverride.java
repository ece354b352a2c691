package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.Names;
import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Warren's own policy for one queue. Only one policy applies to a queue, so it is a copy of the one that it outranks,
 * without the harmful keys.
 */
final class PolicyOverride {
    private static final String PREFIX = "warren.guard.";
    private static final long PRIORITY = 1_000_000;

    private PolicyOverride() {}

    static String name(String queue) {
        return PREFIX + queue;
    }

    /** Empty if the queue needs none. The dead-letter queues always get one, as a new length limit drops at once. */
    static Optional<JsonObject> of(ApiObject queue, List<ApiObject> policies) {
        ApiObject outranked = policies.stream()
                .filter(policy -> !policy.name().startsWith(PREFIX) && matches(policy, queue))
                .max(Comparator.<ApiObject>comparingLong(policy -> policy.count("priority"))
                        .thenComparing(ApiObject::name))
                .orElse(new ApiObject(JsonValue.NULL));
        JsonObject original =
                outranked.at("definition") instanceof JsonObject keys ? keys : JsonValue.EMPTY_JSON_OBJECT;
        Map<String, String> risks = PolicyRisks.of(queue, original);
        if (risks.isEmpty() && !Names.reserved(BrokerLayout.logicalName(queue.name()))) {
            return Optional.empty();
        }
        JsonObjectBuilder definition = JsonText.PROVIDER.createObjectBuilder(original);
        risks.keySet().forEach(definition::remove);
        return Optional.of(JsonText.PROVIDER
                .createObjectBuilder()
                .add("pattern", "^" + Pattern.quote(queue.name()) + "$")
                .add("apply-to", "queues")
                .add("priority", Math.max(PRIORITY, outranked.count("priority") + 1))
                .add("definition", definition.add(PolicyRisks.OVERFLOW, PolicyRisks.REJECT_PUBLISH))
                .build());
    }

    private static boolean matches(ApiObject policy, ApiObject queue) {
        try {
            return List.of("all", "queues", queue.text("type") + "_queues").contains(policy.text("apply-to"))
                    && Pattern.compile(policy.text("pattern"))
                            .matcher(queue.name())
                            .find();
        } catch (PatternSyntaxException onlyValidInErlang) {
            // If it does apply, its risk is reported.
            return false;
        }
    }
}
