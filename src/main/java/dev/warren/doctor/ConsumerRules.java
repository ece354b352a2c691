package dev.warren.doctor;

import dev.warren.doctor.Clients.Client;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** How clients take messages. */
record ConsumerRules(Snapshot broker, Clients clients) {
    private static final String CHANNEL = "channel_details.name";
    private static final String GLOBAL_PREFETCH = "global_prefetch_count";
    private static final List<String> GETS =
            List.of("message_stats.get", "message_stats.get_no_ack", "message_stats.get_empty");

    private static final Advice AUTO_ACK = new Advice(
            Severity.WARNING,
            "The broker forgets each message as it sends it, so a crash loses all that the consumer had not finished.",
            "Consume with manual acks and a prefetch, and ack once the work is committed.");
    private static final Advice UNBOUNDED = new Advice(
            Severity.WARNING,
            "One consumer takes the whole queue into its memory, and leaves nothing for the others.",
            "Call basic.qos with a count, such as 20, and global=false before basic.consume.");
    private static final Advice GLOBAL = new Advice(
            Severity.WARNING,
            "Channel-wide prefetch is deprecated. Consuming a quorum queue with it closes the connection.",
            "Call basic.qos with global=false.");
    private static final Advice POLLING = new Advice(
            Severity.WARNING,
            "Each message costs a round trip, and empty polls load the broker for nothing.",
            "Subscribe with basic.consume, manual acks and a prefetch.");

    void autoAck(Verdict verdict) {
        // The stream protocol has no acks, and reading a stream removes nothing.
        Set<List<String>> streams = broker.queues().items().stream()
                .filter(Queues::isStream)
                .map(queue -> List.of(queue.virtualHost(), queue.name()))
                .collect(Collectors.toSet());
        for (Client client : clients.ofConsumers(
                verdict.read(broker.consumers(), "ack_required"),
                consumer -> !consumer.is("ack_required")
                        && !streams.contains(List.of(consumer.text("queue.vhost"), consumer.text("queue.name"))))) {
            verdict.found(client.subject(), "It consumes " + queuesOf(client) + " with automatic acks.", AUTO_ACK);
        }
    }

    void unboundedPrefetch(Verdict verdict) {
        Map<String, Item> channels = new HashMap<>();
        verdict.read(broker.channels()).forEach(channel -> channels.put(channel.name(), channel));
        List<Item> consumers = verdict.read(broker.consumers(), "ack_required", "prefetch_count");
        boolean showsGlobal = showsGlobalPrefetch();
        List<Item> unbounded = new ArrayList<>();
        for (Item consumer : consumers) {
            // Protocols without channels have their own flow control.
            if (!consumer.is("ack_required") || consumer.count("prefetch_count") > 0 || !consumer.has(CHANNEL)) {
                continue;
            }
            Item channel = channels.get(consumer.text(CHANNEL));
            if (channel == null || (showsGlobal && Clients.isTooNewToJudge(channel))) {
                verdict.unchecked("The broker does not yet show the prefetch of some consumers' channels.");
            } else if (channel.count(GLOBAL_PREFETCH) == 0) {
                unbounded.add(consumer);
            }
        }
        String doubt = showsGlobal ? "" : ", or a channel-wide one that this broker does not show";
        for (Client client : clients.ofConsumers(unbounded, consumer -> true)) {
            verdict.found(
                    client.subject(), "It consumes " + queuesOf(client) + " with prefetch 0" + doubt + ".", UNBOUNDED);
        }
    }

    void globalPrefetch(Verdict verdict) {
        List<Item> channels = verdict.read(broker.channels());
        if (!channels.isEmpty() && !showsGlobalPrefetch()) {
            verdict.unchecked("This version of RabbitMQ does not report channel-wide prefetch."
                    + " A consumer with no other prefetch shows under unbounded-prefetch.");
        }
        for (Client client : clients.ofChannels(channels, channel -> channel.count(GLOBAL_PREFETCH) > 0)) {
            verdict.found(
                    client.subject(),
                    "It has a channel-wide prefetch on "
                            + Words.count(client.parts().size(), "channel") + ".",
                    GLOBAL);
        }
    }

    void polling(Verdict verdict) {
        verdict.needsTraffic(broker);
        for (Client client : clients.ofChannels(verdict.read(broker.channels()), channel -> true)) {
            long polls = GETS.stream().mapToLong(client::sum).sum();
            if (polls >= Thresholds.POLLS) {
                verdict.found(
                        client.subject(),
                        "It has called basic.get " + Words.count(polls, "time") + ", and "
                                + Words.count(client.sum("message_stats.get_empty"), "call") + " found nothing.",
                        POLLING);
            }
        }
        // A client that connects for each poll shows only here.
        for (Item queue : verdict.read(broker.queues())) {
            double rate = GETS.stream().mapToDouble(queue::rate).sum();
            if (rate >= Thresholds.POLL_RATE) {
                verdict.found(Words.queue(queue), "It is polled with basic.get at " + Words.rate(rate) + ".", POLLING);
            }
        }
    }

    private boolean showsGlobalPrefetch() {
        return broker.channels().items().stream().anyMatch(channel -> channel.has(GLOBAL_PREFETCH));
    }

    private static String queuesOf(Client client) {
        return Words.some(client.parts().stream()
                .map(consumer -> consumer.text("queue.name"))
                .toList());
    }
}
