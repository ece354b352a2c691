package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.doctor.Report.Severity;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What queues hold, and what flows through them. Streams are left out, as they are meant to be long and busy. */
record LoadRules(BrokerSnapshot broker, ClientIndex clients, Thresholds limits) {
    private static final String READY = "messages_ready";
    private static final String PUBLISHED = "message_stats.publish";
    private static final String REDELIVERED = "message_stats.redeliver";

    private static final FindingType UNBOUNDED = new FindingType(
            Severity.WARNING,
            "A long queue fills memory and disk until an alarm blocks all publishers, and it slows a restart.",
            "Add consumers or make them faster, and set a max-length with overflow reject-publish.");
    private static final FindingType UNATTENDED = new FindingType(
            Severity.WARNING,
            "Nobody handles these messages, and more may pile up.",
            "Start or resume its consumer. If nobody needs the queue, unbind and delete it.");
    private static final FindingType UNREADABLE = new FindingType(
            Severity.CRITICAL,
            "Warren could not read these messages, so they are neither handled nor among the dead letters.",
            "Look at them in RabbitMQ's management console, fix their producer, and publish them again.");
    private static final FindingType LOOP = new FindingType(
            Severity.CRITICAL,
            "A message that always fails spins at full speed, holds up the rest, and may be dropped at a delivery limit.",
            "Do not requeue a failed message again and again: retry after a delay, then dead-letter it.");
    private static final FindingType HOT = new FindingType(
            Severity.WARNING,
            "A queue runs on one core, so it reaches its limit while the rest of the broker idles.",
            "Spread the load over several queues with a consistent-hash exchange; in Warren, set shards.");
    private static final FindingType MANY = new FindingType(
            Severity.WARNING,
            "Each queue costs memory and statistics, and lengthens a restart.",
            "Share queues between clients, delete unused ones, and give temporary ones x-expires.");

    void backlog(RuleResult result) {
        result.needsTraffic(broker);
        for (ApiObject queue : result.read(queues(), READY, "consumers")) {
            long ready = queue.count(READY);
            String holds = "It holds " + FindingText.count(ready, "ready message");
            if (ready > 0 && queue.name().equals(BrokerLayout.UNREADABLE)) {
                result.found(
                        FindingText.queue(queue),
                        holds + " that could not be decoded, or that a policy removed from warren.dead.",
                        UNREADABLE);
            } else if (ready > 0 && queue.count("consumers") == 0) {
                result.found(
                        FindingText.queue(queue),
                        holds + " and has no consumer.",
                        ready >= Thresholds.UNATTENDED_BACKLOG ? UNATTENDED : UNATTENDED.as(Severity.INFO));
            } else if (!QueueProperties.hasLengthLimit(queue)
                    && (ready >= limits.deepBacklog() || isFallingBehind(queue))) {
                result.found(
                        FindingText.queue(queue),
                        holds + " and has no length limit. Messages arrive at "
                                + FindingText.rate(queue.rate(PUBLISHED)) + " and leave at "
                                + FindingText.rate(settled(queue)) + ".",
                        UNBOUNDED);
            }
        }
    }

    void redeliveryLoop(RuleResult result) {
        result.needsTraffic(broker);
        for (ApiObject queue : result.read(queues())) {
            double rate = queue.rate(REDELIVERED);
            long unacked = queue.count("messages_unacknowledged");
            // A consumer that restarts gets its prefetch again, once. In a loop the same messages keep coming.
            boolean repeats = rate >= unacked
                    || queue.count(REDELIVERED)
                            >= Thresholds.REDELIVERIES_PER_ACK * (queue.count("message_stats.ack") + unacked);
            if (repeats
                    && rate >= Thresholds.REDELIVERY_RATE
                    && rate >= Thresholds.REDELIVERIES_PER_ACK * settled(queue)) {
                result.found(
                        FindingText.queue(queue),
                        "Messages are redelivered at " + FindingText.rate(rate) + " and acked at "
                                + FindingText.rate(settled(queue)) + "." + consumersOf(queue),
                        LOOP);
            }
        }
    }

    private String consumersOf(ApiObject queue) {
        List<String> names = clients
                .ofConsumers(
                        broker.consumers().items(),
                        consumer -> consumer.text("queue.name").equals(queue.name())
                                && consumer.text("queue.vhost").equals(queue.virtualHost()))
                .stream()
                .map(ClientIndex.Client::subject)
                .toList();
        return names.isEmpty() ? "" : " It is consumed by " + FindingText.firstFew(names, name -> name) + ".";
    }

    void hotQueue(RuleResult result) {
        result.needsTraffic(broker);
        List<ApiObject> queues = result.read(queues());
        double total =
                queues.stream().mapToDouble(queue -> queue.rate(PUBLISHED)).sum();
        for (ApiObject queue : queues) {
            double rate = queue.rate(PUBLISHED);
            if (rate >= limits.hotRate() && rate > total / 2) {
                result.found(
                        FindingText.queue(queue),
                        "It takes messages at " + FindingText.rate(rate) + ", of " + FindingText.rate(total)
                                + " for all queues.",
                        HOT);
            }
        }
    }

    void tooManyQueues(RuleResult result) {
        result.needsTraffic(broker);
        for (ApiObject overview : result.read(broker.overview(), "object_totals.queues")) {
            long count = overview.count("object_totals.queues");
            if (count >= limits.manyQueues()) {
                result.found("the broker's queues", "There are " + FindingText.count(count, "queue") + ".", MANY);
            }
        }
        Map<String, List<String>> idle = result.read(queues(), "messages", "consumers").stream()
                .filter(LoadRules::isIdleWithoutExpiry)
                .collect(Collectors.groupingBy(
                        ApiObject::virtualHost,
                        TreeMap::new,
                        Collectors.mapping(ApiObject::name, Collectors.toList())));
        idle.forEach((virtualHost, names) -> {
            if (names.size() >= limits.idleQueues()) {
                result.found(
                        FindingText.virtualHost(virtualHost),
                        "It has " + FindingText.count(names.size(), "queue") + " with no messages, consumer or expiry: "
                                + FindingText.firstFew(names) + ".",
                        MANY.as(Severity.INFO));
            }
        });
    }

    private ApiList queues() {
        return broker.queues().where(queue -> !QueueProperties.isStream(queue));
    }

    /** A burst that the consumers will soon have worked off is what a queue is for. */
    private boolean isFallingBehind(ApiObject queue) {
        long ready = queue.count(READY);
        return ready >= limits.growingBacklog()
                && queue.rate(READY) > 0
                && queue.rate(PUBLISHED) > settled(queue)
                && ready > settled(queue) * Thresholds.DRAIN_SECONDS;
    }

    private static double settled(ApiObject queue) {
        return queue.rate("message_stats.ack")
                + queue.rate("message_stats.deliver_no_ack")
                + queue.rate("message_stats.get_no_ack");
    }

    /** Auto-delete does not count: it never removes a queue that has not had a consumer. */
    private static boolean isIdleWithoutExpiry(ApiObject queue) {
        return queue.count("messages") == 0
                && queue.count("consumers") == 0
                && queue.rate(PUBLISHED) == 0
                && !queue.is("exclusive")
                && !QueueProperties.sets(queue, "expires");
    }
}
