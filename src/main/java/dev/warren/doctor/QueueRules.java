package dev.warren.doctor;

import dev.warren.broker.BrokerVersion;
import dev.warren.doctor.Report.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** How queues are declared. */
record QueueRules(BrokerSnapshot broker) {
    private static final int DEFAULT_DELIVERY_LIMIT = 20;

    private static final FindingType TRANSIENT_QUEUE = new FindingType(
            Severity.WARNING,
            "The queue and all its messages are gone when its node restarts.",
            "Declare it durable, best as a quorum queue; or exclusive, if it is one client's scratch queue.");
    private static final FindingType TRANSIENT_MESSAGES = new FindingType(
            Severity.WARNING,
            "The queue survives a restart, but these messages do not.",
            "Publish with delivery_mode 2, or use a quorum queue, which stores every message.");
    private static final FindingType NO_DEAD_LETTER = new FindingType(
            Severity.WARNING,
            "The broker discards messages that it had confirmed, and tells nobody.",
            "Set a dead-letter-exchange, by argument or policy, and bind a queue to it. For a length limit, overflow"
                    + " reject-publish also does.");
    private static final FindingType PRIORITIES = new FindingType(
            Severity.INFO,
            "The broker keeps an inner queue for each level, which costs memory and processor time.",
            "Move to a queue with x-max-priority " + Thresholds.MAX_PRIORITIES + " or less.");
    private static final FindingType MIRRORED = new FindingType(
            Severity.WARNING,
            "Mirrors can lose confirmed messages, and RabbitMQ 4 has none: an upgrade leaves a single copy.",
            "Move to a quorum queue, and remove ha-mode from the policy.");
    private static final FindingType LAZY = new FindingType(
            Severity.INFO,
            "Lazy mode has had no effect since RabbitMQ 3.12, and a later version may refuse it.",
            "Remove queue-mode from the arguments or the policy, or move to a quorum queue.");

    void notDurable(RuleResult result) {
        ApiList shared = broker.queues().where(queue -> !isTemporary(queue));
        for (ApiObject queue : result.read(shared, "durable")) {
            if (!queue.is("durable")) {
                result.found(FindingText.queue(queue), "It is neither durable nor exclusive.", TRANSIENT_QUEUE);
            }
        }
        // Bytes, as the broker samples both of these at one moment, unlike the two message counts.
        ApiList durableClassic = shared.where(queue -> queue.is("durable") && QueueProperties.isClassic(queue));
        for (ApiObject queue : result.read(durableClassic, "message_bytes", "message_bytes_persistent")) {
            long bytes = queue.count("message_bytes") - queue.count("message_bytes_persistent");
            if (bytes > 0) {
                result.found(
                        FindingText.queue(queue),
                        "It holds " + FindingText.count(bytes, "byte") + " in messages that are not persistent.",
                        TRANSIENT_MESSAGES);
            }
        }
    }

    void noDeadLetter(RuleResult result) {
        for (ApiObject queue :
                result.read(broker.queues().where(queue -> !QueueProperties.isStream(queue)), QueueProperties.POLICY)) {
            List<String> causes = new ArrayList<>();
            deliveryLimit(queue).ifPresent(limit -> causes.add("a delivery limit of " + limit));
            QueueProperties.numbers(queue, "message-ttl")
                    .min()
                    .ifPresent(ttl -> causes.add("a message TTL of " + ttl + " ms"));
            if (QueueProperties.hasLengthLimit(queue)
                    && !QueueProperties.text(queue, "overflow").startsWith("reject-publish")) {
                causes.add("a length limit that drops the oldest message");
            }
            if (!causes.isEmpty() && !QueueProperties.sets(queue, "dead-letter-exchange")) {
                result.found(
                        FindingText.queue(queue),
                        "It has " + String.join(" and ", causes) + ", but no dead-letter exchange.",
                        NO_DEAD_LETTER);
            }
        }
    }

    void tooManyPriorities(RuleResult result) {
        for (ApiObject queue : result.read(broker.queues(), "arguments")) {
            long levels = queue.count("arguments.x-max-priority");
            if (levels > Thresholds.MAX_PRIORITIES) {
                result.found(FindingText.queue(queue), "Its x-max-priority is " + levels + ".", PRIORITIES);
            }
        }
    }

    void legacyQueue(RuleResult result) {
        boolean ignoresLazy = !version().honoursLazyQueues();
        for (ApiObject queue : result.read(broker.queues().where(QueueProperties::isClassic), QueueProperties.POLICY)) {
            if (queue.has(QueueProperties.POLICY + ".ha-mode") && !queue.is("exclusive")) {
                result.found(FindingText.queue(queue), "It is a classic queue whose policy sets ha-mode.", MIRRORED);
            }
            if (ignoresLazy && QueueProperties.text(queue, "queue-mode").equals("lazy")) {
                result.found(FindingText.queue(queue), "Its queue-mode is lazy.", LAZY);
            }
        }
    }

    /** A queue that is meant to end with its one client. */
    private static boolean isTemporary(ApiObject queue) {
        return queue.is("exclusive") || (queue.is("auto_delete") && queue.count("consumers") <= 1);
    }

    private OptionalLong deliveryLimit(ApiObject queue) {
        if (!queue.text("type").equals("quorum")) {
            return OptionalLong.empty();
        }
        boolean four = version().hasDefaultDeliveryLimit();
        if (four && !QueueProperties.sets(queue, "delivery-limit")) {
            return OptionalLong.of(DEFAULT_DELIVERY_LIMIT);
        }
        // The lower of argument and policy holds. A negative one means no limit in RabbitMQ 4, but acts as 0 before.
        return QueueProperties.numbers(queue, "delivery-limit")
                .filter(limit -> limit < Thresholds.UNLIMITED_DELIVERIES && (limit >= 0 || !four))
                .map(limit -> Math.max(0, limit))
                .min();
    }

    private BrokerVersion version() {
        return BrokerVersion.parse(broker.overview().items().stream()
                .map(overview -> overview.text("rabbitmq_version"))
                .findFirst()
                .orElse(""));
    }
}
