package dev.warren.doctor;

import dev.warren.doctor.Clients.Client;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** How clients send messages. */
record PublisherRules(Snapshot broker, Clients clients, Thresholds limits) {
    private static final String PUBLISHED = "message_stats.publish";
    private static final String DROPPED = "message_stats.drop_unroutable";

    private static final Advice SHARED = new Advice(
            Severity.WARNING,
            "When the broker blocks the publisher, as under an alarm, it blocks the consumer's acks too.",
            "Open one connection to publish and another to consume.");
    private static final Advice NO_CONFIRMS = new Advice(
            Severity.WARNING,
            "A message that a full queue refuses, or that a broken connection swallows, is lost unseen.",
            "Call confirm.select, and count a message as sent only when the broker has confirmed it.");
    private static final Advice UNROUTABLE = new Advice(
            Severity.CRITICAL,
            "A message that matches no queue is discarded, and even confirmed, without a word to its publisher.",
            "Mend the routing key or the binding. Publish with mandatory and handle returns, or set an alternate"
                    + " exchange.");
    private static final Advice TINY = new Advice(
            Severity.INFO,
            "The broker's work grows with the number of messages far more than with their size.",
            "Pack many items into one message; Warren's batches do so with pack=true.");

    void sharedConnection(Verdict verdict) {
        for (Client client : publishers(verdict, channel -> true)) {
            long consumers = client.sum("consumer_count");
            if (consumers > 0) {
                verdict.found(
                        client.subject(),
                        published(client) + " on a connection with " + Words.count(consumers, "consumer") + ".",
                        SHARED);
            }
        }
    }

    void noConfirms(Verdict verdict) {
        Predicate<Item> suspect = channel -> channel.count(PUBLISHED) > 0
                && channel.count("message_stats.confirm") == 0
                && !channel.is("confirm")
                && !channel.is("transactional");
        Predicate<Item> tooNew = Clients::isTooNewToJudge;
        if (broker.channels().items().stream().anyMatch(suspect.and(tooNew))) {
            verdict.unchecked("The broker does not yet say whether some new channels use confirms.");
        }
        for (Client client : publishers(verdict, suspect.and(tooNew.negate()))) {
            verdict.found(client.subject(), published(client) + " without confirms or transactions.", NO_CONFIRMS);
        }
    }

    void unroutableDropped(Verdict verdict) {
        Map<String, Long> explained = new HashMap<>();
        for (Client client : publishers(verdict, channel -> channel.count(DROPPED) > 0)) {
            explained.merge(client.parts().get(0).virtualHost(), client.sum(DROPPED), Long::sum);
            verdict.found(
                    client.subject(),
                    "The broker dropped " + Words.count(client.sum(DROPPED), "unroutable message") + " from it.",
                    UNROUTABLE);
        }
        for (Item virtualHost : verdict.read(broker.virtualHosts())) {
            long others = virtualHost.count(DROPPED) - explained.getOrDefault(virtualHost.name(), 0L);
            if (others > 0) {
                // This counter lasts until the broker restarts, so it may tell of a fault long mended.
                boolean now = virtualHost.rate(DROPPED) > 0;
                verdict.found(
                        Words.virtualHost(virtualHost.name()),
                        "The broker dropped " + Words.count(others, "unroutable message")
                                + " from channels that are closed or not listed. "
                                + (now ? "It is dropping more now." : "It drops none at present."),
                        now ? UNROUTABLE : UNROUTABLE.as(Severity.INFO));
            }
        }
    }

    void tinyMessages(Verdict verdict) {
        for (Client client : publishers(verdict, channel -> true)) {
            double rate = client.rate(PUBLISHED);
            long messages = client.sum(PUBLISHED);
            if (rate < limits.floodRate() || messages < rate * limits.floodSeconds()) {
                continue;
            }
            long bytes = client.connection().count("recv_oct");
            if (bytes == 0) {
                verdict.unchecked("The broker reports no byte count for " + client.subject() + ".");
            } else if (bytes / messages < Thresholds.TINY_BYTES) {
                verdict.found(
                        client.subject(),
                        "It publishes at " + Words.rate(rate) + ", with at most "
                                + Words.count(bytes / messages + 1, "byte")
                                + " a message on average, framing included.",
                        TINY);
            }
        }
    }

    /** The clients that have published on the wanted channels. */
    private List<Client> publishers(Verdict verdict, Predicate<Item> wanted) {
        verdict.needsTraffic(broker);
        return clients.ofChannels(verdict.read(broker.channels()), wanted).stream()
                .filter(client -> client.sum(PUBLISHED) > 0)
                .toList();
    }

    private static String published(Client client) {
        return "It has published " + Words.count(client.sum(PUBLISHED), "message");
    }
}
