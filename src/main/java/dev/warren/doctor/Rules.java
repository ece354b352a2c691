package dev.warren.doctor;

import java.util.List;
import java.util.function.Consumer;

/** The practice rules. Each looks at nothing but the snapshot. */
final class Rules {
    private Rules() {}

    static List<RuleResult> apply(BrokerSnapshot broker, Thresholds limits) {
        ClientIndex clients = new ClientIndex(broker);
        ConsumerRules consumers = new ConsumerRules(broker, clients);
        PublisherRules publishers = new PublisherRules(broker, clients, limits);
        BrokerRules nodes = new BrokerRules(broker, limits);
        QueueRules queues = new QueueRules(broker);
        LoadRules load = new LoadRules(broker, clients, limits);
        return List.of(
                rule("auto-ack", consumers::autoAck),
                rule("unbounded-prefetch", consumers::unboundedPrefetch),
                rule("global-prefetch", consumers::globalPrefetch),
                rule("polling", consumers::polling),
                rule("shared-connection", publishers::sharedConnection),
                rule("connection-churn", nodes::connectionChurn),
                rule("no-heartbeat", nodes::noHeartbeat),
                rule("no-confirms", publishers::noConfirms),
                rule("unroutable-dropped", publishers::unroutableDropped),
                rule("tiny-messages", publishers::tinyMessages),
                rule("not-durable", queues::notDurable),
                rule("no-dead-letter", queues::noDeadLetter),
                rule("backlog", load::backlog),
                rule("redelivery-loop", load::redeliveryLoop),
                rule("hot-queue", load::hotQueue),
                rule("too-many-queues", load::tooManyQueues),
                rule("too-many-priorities", queues::tooManyPriorities),
                rule("legacy-queue", queues::legacyQueue),
                rule("broker-alarm", nodes::brokerAlarm));
    }

    private static RuleResult rule(String id, Consumer<RuleResult> check) {
        RuleResult result = new RuleResult(id);
        check.accept(result);
        return result;
    }
}
