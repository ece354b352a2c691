package dev.warren.doctor;

import dev.warren.doctor.ClientIndex.Client;
import dev.warren.doctor.Report.Severity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** How clients send messages. */
record PublisherRules(BrokerSnapshot broker, ClientIndex clients, Thresholds limits) {
    private static final String PUBLISHED = "message_stats.publish";
    private static final String DROPPED = "message_stats.drop_unroutable";

    private static final FindingType SHARED = new FindingType(
            Severity.WARNING,
            "When the broker blocks the publisher, as under an alarm, it blocks the consumer's acks too.",
            "Open one connection to publish and another to consume.");
    private static final FindingType NO_CONFIRMS = new FindingType(
            Severity.WARNING,
            "A message that a full queue refuses, or that a broken connection drops, is lost unseen.",
            "Call confirm.select, and count a message as sent only when the broker has confirmed it.");
    private static final FindingType UNROUTABLE = new FindingType(
            Severity.CRITICAL,
            "A message that matches no queue is discarded, and even confirmed, and its publisher is not told.",
            "Fix the routing key or the binding. Publish with mandatory and handle returns, or set an alternate"
                    + " exchange.");
    private static final FindingType TINY = new FindingType(
            Severity.INFO,
            "The broker's work grows with the number of messages far more than with their size.",
            "Pack many items into one message; Warren's batches do so with pack=true.");

    void sharedConnection(RuleResult result) {
        for (Client client : publishers(result, channel -> true)) {
            long consumers = client.sum("consumer_count");
            if (consumers > 0) {
                result.found(
                        client.subject(),
                        published(client) + " on a connection with " + FindingText.count(consumers, "consumer") + ".",
                        SHARED);
            }
        }
    }

    void noConfirms(RuleResult result) {
        Predicate<ApiObject> suspect = channel -> channel.count(PUBLISHED) > 0
                && channel.count("message_stats.confirm") == 0
                && !channel.is("confirm")
                && !channel.is("transactional");
        Predicate<ApiObject> tooNew = ClientIndex::isTooNewToJudge;
        if (broker.channels().items().stream().anyMatch(suspect.and(tooNew))) {
            result.unchecked("The broker does not yet say whether some new channels use confirms.");
        }
        for (Client client : publishers(result, suspect.and(tooNew.negate()))) {
            result.found(client.subject(), published(client) + " without confirms or transactions.", NO_CONFIRMS);
        }
    }

    void unroutableDropped(RuleResult result) {
        Map<String, Long> explained = new HashMap<>();
        for (Client client : publishers(result, channel -> channel.count(DROPPED) > 0)) {
            explained.merge(client.parts().get(0).virtualHost(), client.sum(DROPPED), Long::sum);
            result.found(
                    client.subject(),
                    "The broker dropped " + FindingText.count(client.sum(DROPPED), "unroutable message") + " from it.",
                    UNROUTABLE);
        }
        for (ApiObject virtualHost : result.read(broker.virtualHosts())) {
            long others = virtualHost.count(DROPPED) - explained.getOrDefault(virtualHost.name(), 0L);
            if (others > 0) {
                // This counter lasts until the broker restarts, so it may tell of a fault fixed long ago.
                boolean now = virtualHost.rate(DROPPED) > 0;
                result.found(
                        FindingText.virtualHost(virtualHost.name()),
                        "The broker dropped " + FindingText.count(others, "unroutable message")
                                + " from channels that are closed or not listed. "
                                + (now ? "It is dropping more now." : "It drops none at present."),
                        now ? UNROUTABLE : UNROUTABLE.as(Severity.INFO));
            }
        }
    }

    void tinyMessages(RuleResult result) {
        for (Client client : publishers(result, channel -> true)) {
            double rate = client.rate(PUBLISHED);
            long messages = client.sum(PUBLISHED);
            if (rate < limits.floodRate() || messages < rate * limits.floodSeconds()) {
                continue;
            }
            long bytes = client.connection().count("recv_oct");
            if (bytes == 0) {
                result.unchecked("The broker reports no byte count for " + client.subject() + ".");
            } else if (bytes / messages < Thresholds.TINY_BYTES) {
                result.found(
                        client.subject(),
                        "It publishes at " + FindingText.rate(rate) + ", with at most "
                                + FindingText.count(bytes / messages + 1, "byte")
                                + " a message on average, framing included.",
                        TINY);
            }
        }
    }

    /** The clients that have published on the wanted channels. */
    private List<Client> publishers(RuleResult result, Predicate<ApiObject> wanted) {
        result.needsTraffic(broker);
        return clients.ofChannels(result.read(broker.channels()), wanted).stream()
                .filter(client -> client.sum(PUBLISHED) > 0)
                .toList();
    }

    private static String published(Client client) {
        return "It has published " + FindingText.count(client.sum(PUBLISHED), "message");
    }
}
