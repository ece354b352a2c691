package dev.warren.doctor;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The broker's nodes, and the connections that they carry. */
record BrokerRules(Snapshot broker, Thresholds limits) {
    private static final Advice CHURN = new Advice(
            Severity.WARNING,
            "Each one costs a handshake and memory, and many slow the broker and its management API.",
            "Keep connections and channels open and reuse them. The broker's log names each client that connects.");
    private static final Advice TOO_MANY = new Advice(
            Severity.WARNING,
            "Each one takes memory on the broker and slows its management API. So many often mean a leak.",
            "Share two connections in a process, keep a bounded pool of channels, and close what is not in use.");
    private static final Advice NO_HEARTBEAT = new Advice(
            Severity.WARNING,
            "If the client's machine or network dies, the connection stays open and keeps its unacked messages.",
            "Ask for a heartbeat of 10 to 60 seconds.");
    private static final Advice MEMORY = new Advice(
            Severity.CRITICAL,
            "Every publisher in the cluster is blocked.",
            "Drain the deepest queues and close idle connections, or give the node more memory.");
    private static final Advice DISK =
            new Advice(Severity.CRITICAL, MEMORY.risk(), "Free disk space on the node, or drain the deepest queues.");
    private static final Advice PARTITION = new Advice(
            Severity.CRITICAL,
            "The cluster is split: its sides can disagree, and quorum queues stop on the smaller one.",
            "Mend the network, choose the side to trust, and restart the nodes of the other.");
    private static final Advice DOWN = new Advice(
            Severity.CRITICAL,
            "Its classic queues are unavailable, and quorum queues have one replica less.",
            "Start the node or mend its network. If it is gone for good, remove it with forget_cluster_node.");

    void connectionChurn(Verdict verdict) {
        verdict.needsTraffic(broker);
        for (Item overview : verdict.read(broker.overview(), "churn_rates")) {
            churn(verdict, overview, "connection", limits.connectionChurn());
            churn(verdict, overview, "channel", limits.channelChurn());
        }
        Map<String, Integer> bySource = new TreeMap<>();
        for (Item connection : verdict.read(broker.connections())) {
            bySource.merge(
                    "user " + Words.quoted(connection.text("user")) + " at "
                            + Words.quoted(connection.text("peer_host")) + " in "
                            + Words.virtualHost(connection.virtualHost()),
                    1,
                    Integer::sum);
            long channels = connection.count("channels");
            if (channels >= limits.manyChannels()) {
                verdict.found(
                        Words.client(connection), "It has " + Words.count(channels, "channel") + " open.", TOO_MANY);
            }
        }
        bySource.forEach((source, count) -> {
            if (count >= limits.manyConnections()) {
                verdict.found(source, "It has " + Words.count(count, "connection") + " open.", TOO_MANY);
            }
        });
    }

    void noHeartbeat(Verdict verdict) {
        // Shovels and federation links inside the broker have no socket.
        Listing overNetwork = broker.connections()
                .where(connection -> !connection.text("protocol").startsWith("Direct"));
        for (Item connection : verdict.read(overNetwork, "timeout")) {
            if (connection.count("timeout") == 0) {
                verdict.found(Words.client(connection), "Its heartbeat is 0.", NO_HEARTBEAT);
            }
        }
    }

    void brokerAlarm(Verdict verdict) {
        verdict.read(broker.nodes().where(node -> node.is("running")), "mem_alarm", "disk_free_alarm", "partitions");
        for (Item node : verdict.read(broker.nodes(), "running")) {
            String subject = "node " + Words.quoted(node.name());
            if (!node.is("running")) {
                verdict.found(subject, "It is stopped, or cut off from the node that answered.", DOWN);
            }
            if (node.is("mem_alarm")) {
                verdict.found(subject, "Its memory alarm is on.", MEMORY);
            }
            if (node.is("disk_free_alarm")) {
                verdict.found(subject, "Its disk alarm is on.", DISK);
            }
            List<String> others =
                    node.list("partitions").stream().map(Words::plain).toList();
            if (!others.isEmpty()) {
                verdict.found(subject, "It is partitioned from " + Words.some(others) + ".", PARTITION);
            }
        }
    }

    /** A service that starts only opens, and one that stops only closes. Churn is both at once. */
    private static void churn(Verdict verdict, Item overview, String kind, int limit) {
        double opened = overview.rate("churn_rates." + kind + "_created");
        double closed = overview.rate("churn_rates." + kind + "_closed");
        if (Math.min(opened, closed) >= limit) {
            verdict.found(
                    "the broker's " + kind + "s",
                    "They are opened at " + Words.rate(opened) + " and closed at " + Words.rate(closed)
                            + ". The broker does not count this by client.",
                    CHURN);
        }
    }
}
