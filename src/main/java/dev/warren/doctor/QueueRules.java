package dev.warren.doctor;

import dev.warren.broker.BrokerVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** How queues are declared. */
record QueueRules(Snapshot broker) {
    private static final int DEFAULT_DELIVERY_LIMIT = 20;

    private static final Advice TRANSIENT_QUEUE = new Advice(
            Severity.WARNING,
            "The queue and all its messages are gone when its node restarts.",
            "Declare it durable, best as a quorum queue; or exclusive, if it is one client's scratch queue.");
    private static final Advice TRANSIENT_MESSAGES = new Advice(
            Severity.WARNING,
            "The queue survives a restart, but these messages do not.",
            "Publish with delivery_mode 2, or use a quorum queue, which stores every message.");
    private static final Advice NO_DEAD_LETTER = new Advice(
            Severity.WARNING,
            "The broker discards messages that it had confirmed, and tells nobody.",
            "Set a dead-letter-exchange, by argument or policy, and bind a queue to it. For a length limit, overflow"
                    + " reject-publish also does.");
    private static final Advice PRIORITIES = new Advice(
            Severity.INFO,
            "The broker keeps an inner queue for each level, which costs memory and processor time.",
            "Move to a queue with x-max-priority " + Thresholds.MOST_PRIORITIES + " or less.");
    private static final Advice MIRRORED = new Advice(
            Severity.WARNING,
            "Mirrors can lose confirmed messages, and RabbitMQ 4 has none: an upgrade leaves a single copy.",
            "Move to a quorum queue, and remove ha-mode from the policy.");
    private static final Advice LAZY = new Advice(
            Severity.INFO,
            "Lazy mode has had no effect since RabbitMQ 3.12, and a later version may refuse it.",
            "Remove queue-mode from the arguments or the policy, or move to a quorum queue.");

    void notDurable(Verdict verdict) {
        Listing shared = broker.queues().where(queue -> !isScratch(queue));
        for (Item queue : verdict.read(shared, "durable")) {
            if (!queue.is("durable")) {
                verdict.found(Words.queue(queue), "It is neither durable nor exclusive.", TRANSIENT_QUEUE);
            }
        }
        // Bytes, as the broker samples both of these at one moment, unlike the two message counts.
        Listing durableClassic = shared.where(queue -> queue.is("durable") && Queues.isClassic(queue));
        for (Item queue : verdict.read(durableClassic, "message_bytes", "message_bytes_persistent")) {
            long bytes = queue.count("message_bytes") - queue.count("message_bytes_persistent");
            if (bytes > 0) {
                verdict.found(
                        Words.queue(queue),
                        "It holds " + Words.count(bytes, "byte") + " in messages that are not persistent.",
                        TRANSIENT_MESSAGES);
            }
        }
    }

    void noDeadLetter(Verdict verdict) {
        for (Item queue : verdict.read(broker.queues().where(queue -> !Queues.isStream(queue)), Queues.POLICY)) {
            List<String> ways = new ArrayList<>();
            deliveryLimit(queue).ifPresent(limit -> ways.add("a delivery limit of " + limit));
            Queues.numbers(queue, "message-ttl").min().ifPresent(ttl -> ways.add("a message TTL of " + ttl + " ms"));
            if (Queues.hasLengthLimit(queue) && !Queues.text(queue, "overflow").startsWith("reject-publish")) {
                ways.add("a length limit that drops the oldest message");
            }
            if (!ways.isEmpty() && !Queues.sets(queue, "dead-letter-exchange")) {
                verdict.found(
                        Words.queue(queue),
                        "It has " + String.join(" and ", ways) + ", but no dead-letter exchange.",
                        NO_DEAD_LETTER);
            }
        }
    }

    void tooManyPriorities(Verdict verdict) {
        for (Item queue : verdict.read(broker.queues(), "arguments")) {
            long levels = queue.count("arguments.x-max-priority");
            if (levels > Thresholds.MOST_PRIORITIES) {
                verdict.found(Words.queue(queue), "Its x-max-priority is " + levels + ".", PRIORITIES);
            }
        }
    }

    void legacyQueue(Verdict verdict) {
        boolean ignoresLazy = !version().honoursLazyQueues();
        for (Item queue : verdict.read(broker.queues().where(Queues::isClassic), Queues.POLICY)) {
            if (queue.has(Queues.POLICY + ".ha-mode") && !queue.is("exclusive")) {
                verdict.found(Words.queue(queue), "It is a classic queue whose policy sets ha-mode.", MIRRORED);
            }
            if (ignoresLazy && Queues.text(queue, "queue-mode").equals("lazy")) {
                verdict.found(Words.queue(queue), "Its queue-mode is lazy.", LAZY);
            }
        }
    }

    /** A queue that is meant to end with its one client. */
    private static boolean isScratch(Item queue) {
        return queue.is("exclusive") || (queue.is("auto_delete") && queue.count("consumers") <= 1);
    }

    private OptionalLong deliveryLimit(Item queue) {
        if (!queue.text("type").equals("quorum")) {
            return OptionalLong.empty();
        }
        boolean four = version().hasDefaultDeliveryLimit();
        if (four && !Queues.sets(queue, "delivery-limit")) {
            return OptionalLong.of(DEFAULT_DELIVERY_LIMIT);
        }
        // The lower of argument and policy holds. A negative one means no limit in RabbitMQ 4, but acts as 0 before.
        return Queues.numbers(queue, "delivery-limit")
                .filter(limit -> limit < Thresholds.ENDLESS_DELIVERIES && (limit >= 0 || !four))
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
