package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.doctor.ClientIndex.Client;
import dev.warren.doctor.Report.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** How clients take messages. */
record ConsumerRules(BrokerSnapshot broker, ClientIndex clients) {
    private static final String CHANNEL = "channel_details.name";
    private static final String GLOBAL_PREFETCH = "global_prefetch_count";
    private static final List<String> GETS =
            List.of("message_stats.get", "message_stats.get_no_ack", "message_stats.get_empty");

    private static final FindingType AUTO_ACK = new FindingType(
            Severity.WARNING,
            "The broker forgets each message as it sends it, so a crash loses all that the consumer had not finished.",
            "Consume with manual acks and a prefetch, and ack once the work is committed.");
    private static final FindingType UNBOUNDED = new FindingType(
            Severity.WARNING,
            "One consumer takes the whole queue into its memory, and leaves nothing for the others.",
            "Call basic.qos with a count, such as 20, and global=false before basic.consume.");
    private static final FindingType GLOBAL = new FindingType(
            Severity.WARNING,
            "Channel-wide prefetch is deprecated. Consuming a quorum queue with it closes the connection.",
            "Call basic.qos with global=false.");
    private static final FindingType POLLING = new FindingType(
            Severity.WARNING,
            "Each message costs a round trip, and empty polls load the broker for nothing.",
            "Subscribe with basic.consume, manual acks and a prefetch.");

    void autoAck(RuleResult result) {
        // The stream protocol has no acks, and reading a stream removes nothing.
        Set<List<String>> streams = broker.queues().items().stream()
                .filter(QueueProperties::isStream)
                .map(queue -> List.of(queue.virtualHost(), queue.name()))
                .collect(Collectors.toSet());
        for (Client client : clients.ofConsumers(
                result.read(broker.consumers(), "ack_required"),
                consumer -> !consumer.is("ack_required")
                        && !consumer.text("queue.name").startsWith(BrokerLayout.REPLIES)
                        && !streams.contains(List.of(consumer.text("queue.vhost"), consumer.text("queue.name"))))) {
            result.found(client.subject(), "It consumes " + queuesOf(client) + " with automatic acks.", AUTO_ACK);
        }
    }

    void unboundedPrefetch(RuleResult result) {
        Map<String, ApiObject> channels = new HashMap<>();
        result.read(broker.channels()).forEach(channel -> channels.put(channel.name(), channel));
        List<ApiObject> consumers = result.read(broker.consumers(), "ack_required", "prefetch_count");
        boolean showsGlobal = showsGlobalPrefetch();
        List<ApiObject> unbounded = new ArrayList<>();
        for (ApiObject consumer : consumers) {
            // Protocols without channels have their own flow control.
            if (!consumer.is("ack_required") || consumer.count("prefetch_count") > 0 || !consumer.has(CHANNEL)) {
                continue;
            }
            ApiObject channel = channels.get(consumer.text(CHANNEL));
            if (channel == null || (showsGlobal && ClientIndex.isTooNewToJudge(channel))) {
                result.unchecked("The broker does not yet show the prefetch of some consumers' channels.");
            } else if (channel.count(GLOBAL_PREFETCH) == 0) {
                unbounded.add(consumer);
            }
        }
        String caveat = showsGlobal ? "" : ", or a channel-wide one that this broker does not show";
        for (Client client : clients.ofConsumers(unbounded, consumer -> true)) {
            result.found(
                    client.subject(), "It consumes " + queuesOf(client) + " with prefetch 0" + caveat + ".", UNBOUNDED);
        }
    }

    void globalPrefetch(RuleResult result) {
        List<ApiObject> channels = result.read(broker.channels());
        if (!channels.isEmpty() && !showsGlobalPrefetch()) {
            result.unchecked("This version of RabbitMQ does not report channel-wide prefetch."
                    + " A consumer with no other prefetch shows under unbounded-prefetch.");
        }
        for (Client client : clients.ofChannels(channels, channel -> channel.count(GLOBAL_PREFETCH) > 0)) {
            result.found(
                    client.subject(),
                    "It has a channel-wide prefetch on "
                            + FindingText.count(client.parts().size(), "channel") + ".",
                    GLOBAL);
        }
    }

    void polling(RuleResult result) {
        result.needsTraffic(broker);
        for (Client client : clients.ofChannels(result.read(broker.channels()), channel -> true)) {
            long polls = GETS.stream().mapToLong(client::sum).sum();
            if (polls >= Thresholds.POLLS) {
                result.found(
                        client.subject(),
                        "It has called basic.get " + FindingText.count(polls, "time") + ", and "
                                + FindingText.count(client.sum("message_stats.get_empty"), "call") + " found nothing.",
                        POLLING);
            }
        }
        // A client that connects for each poll shows only here.
        for (ApiObject queue : result.read(broker.queues())) {
            double rate = GETS.stream().mapToDouble(queue::rate).sum();
            if (rate >= Thresholds.POLL_RATE) {
                result.found(
                        FindingText.queue(queue),
                        "It is polled with basic.get at " + FindingText.rate(rate) + ".",
                        POLLING);
            }
        }
    }

    private boolean showsGlobalPrefetch() {
        return broker.channels().items().stream().anyMatch(channel -> channel.has(GLOBAL_PREFETCH));
    }

    private static String queuesOf(Client client) {
        return FindingText.firstFew(client.parts().stream()
                .map(consumer -> consumer.text("queue.name"))
                .toList());
    }
}
