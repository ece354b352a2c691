package dev.warren.doctor;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What queues hold, and what flows through them. Streams are left out, as they are meant to be long and busy. */
record LoadRules(Snapshot broker, Thresholds limits) {
    private static final String UNREADABLE_QUEUE = "warren.unreadable";
    private static final String READY = "messages_ready";
    private static final String PUBLISHED = "message_stats.publish";
    private static final String REDELIVERED = "message_stats.redeliver";

    private static final Advice UNBOUNDED = new Advice(
            Severity.WARNING,
            "A long queue fills memory and disk until an alarm blocks all publishers, and it slows a restart.",
            "Add consumers or make them faster, and set a max-length with overflow reject-publish.");
    private static final Advice UNATTENDED = new Advice(
            Severity.WARNING,
            "Nobody handles these messages, and more may pile up.",
            "Start or resume its consumer. If nobody needs the queue, unbind and delete it.");
    private static final Advice UNREADABLE = new Advice(
            Severity.CRITICAL,
            "Warren could not read these messages, so they are neither handled nor among the dead letters.",
            "Look at them in RabbitMQ's management console, mend their producer, and publish them again.");
    private static final Advice LOOP = new Advice(
            Severity.CRITICAL,
            "A message that always fails spins at full speed, holds up the rest, and may be dropped at a delivery limit.",
            "Do not requeue a failed message again and again: retry after a delay, then dead-letter it.");
    private static final Advice HOT = new Advice(
            Severity.WARNING,
            "A queue runs on one core, so it reaches its limit while the rest of the broker idles.",
            "Spread the load over several queues with a consistent-hash exchange; in Warren, set shards.");
    private static final Advice MANY = new Advice(
            Severity.WARNING,
            "Each queue costs memory and statistics, and lengthens a restart.",
            "Share queues between clients, delete unused ones, and give temporary ones x-expires.");

    void backlog(Verdict verdict) {
        verdict.needsTraffic(broker);
        for (Item queue : verdict.read(queues(), READY, "consumers")) {
            long ready = queue.count(READY);
            String holds = "It holds " + Words.count(ready, "ready message");
            if (ready > 0 && queue.name().equals(UNREADABLE_QUEUE)) {
                verdict.found(Words.queue(queue), holds + " that could not be decoded.", UNREADABLE);
            } else if (ready > 0 && queue.count("consumers") == 0) {
                verdict.found(
                        Words.queue(queue),
                        holds + " and has no consumer.",
                        ready >= Thresholds.UNATTENDED_BACKLOG ? UNATTENDED : UNATTENDED.as(Severity.INFO));
            } else if (!Queues.hasLengthLimit(queue) && (ready >= limits.deepBacklog() || isFallingBehind(queue))) {
                verdict.found(
                        Words.queue(queue),
                        holds + " and has no length limit. Messages arrive at " + Words.rate(queue.rate(PUBLISHED))
                                + " and leave at " + Words.rate(settled(queue)) + ".",
                        UNBOUNDED);
            }
        }
    }

    void redeliveryLoop(Verdict verdict) {
        verdict.needsTraffic(broker);
        for (Item queue : verdict.read(queues())) {
            double rate = queue.rate(REDELIVERED);
            long unacked = queue.count("messages_unacknowledged");
            // A consumer that restarts gets its prefetch again, once. In a loop the same messages keep coming.
            boolean repeats = rate >= unacked
                    || queue.count(REDELIVERED)
                            >= Thresholds.REDELIVERIES_PER_ACK * (queue.count("message_stats.ack") + unacked);
            if (repeats
                    && rate >= Thresholds.REDELIVERY_RATE
                    && rate >= Thresholds.REDELIVERIES_PER_ACK * settled(queue)) {
                verdict.found(
                        Words.queue(queue),
                        "Messages are redelivered at " + Words.rate(rate) + " and acked at "
                                + Words.rate(settled(queue)) + ".",
                        LOOP);
            }
        }
    }

    void hotQueue(Verdict verdict) {
        verdict.needsTraffic(broker);
        List<Item> queues = verdict.read(queues());
        double total =
                queues.stream().mapToDouble(queue -> queue.rate(PUBLISHED)).sum();
        for (Item queue : queues) {
            double rate = queue.rate(PUBLISHED);
            if (rate >= limits.hotRate() && rate > total / 2) {
                verdict.found(
                        Words.queue(queue),
                        "It takes messages at " + Words.rate(rate) + ", of " + Words.rate(total) + " for all queues.",
                        HOT);
            }
        }
    }

    void tooManyQueues(Verdict verdict) {
        verdict.needsTraffic(broker);
        for (Item overview : verdict.read(broker.overview(), "object_totals.queues")) {
            long count = overview.count("object_totals.queues");
            if (count >= limits.manyQueues()) {
                verdict.found("the broker's queues", "There are " + Words.count(count, "queue") + ".", MANY);
            }
        }
        Map<String, List<String>> idle = verdict.read(queues(), "messages", "consumers").stream()
                .filter(LoadRules::idlesForEver)
                .collect(Collectors.groupingBy(
                        Item::virtualHost, TreeMap::new, Collectors.mapping(Item::name, Collectors.toList())));
        idle.forEach((virtualHost, names) -> {
            if (names.size() >= limits.idleQueues()) {
                verdict.found(
                        Words.virtualHost(virtualHost),
                        "It has " + Words.count(names.size(), "queue") + " with no messages, consumer or expiry: "
                                + Words.some(names) + ".",
                        MANY.as(Severity.INFO));
            }
        });
    }

    private Listing queues() {
        return broker.queues().where(queue -> !Queues.isStream(queue));
    }

    /** A burst that the consumers will soon have worked off is what a queue is for. */
    private boolean isFallingBehind(Item queue) {
        long ready = queue.count(READY);
        return ready >= limits.growingBacklog()
                && queue.rate(READY) > 0
                && queue.rate(PUBLISHED) > settled(queue)
                && ready > settled(queue) * Thresholds.DRAIN_SECONDS;
    }

    private static double settled(Item queue) {
        return queue.rate("message_stats.ack")
                + queue.rate("message_stats.deliver_no_ack")
                + queue.rate("message_stats.get_no_ack");
    }

    /** Auto-delete is no excuse: it never removes a queue that has not had a consumer. */
    private static boolean idlesForEver(Item queue) {
        return queue.count("messages") == 0
                && queue.count("consumers") == 0
                && queue.rate(PUBLISHED) == 0
                && !queue.is("exclusive")
                && !Queues.sets(queue, "expires");
    }
}
