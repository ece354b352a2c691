package dev.warren.doctor;

import dev.warren.doctor.Report.Severity;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The broker's nodes, and the connections that they carry. */
record BrokerRules(BrokerSnapshot broker, Thresholds limits) {
    private static final FindingType CHURN = new FindingType(
            Severity.WARNING,
            "Each one costs a handshake and memory, and many slow the broker and its management API.",
            "Keep connections and channels open and reuse them. The broker's log names each client that connects.");
    private static final FindingType TOO_MANY = new FindingType(
            Severity.WARNING,
            "Each one takes memory on the broker and slows its management API. So many often mean a leak.",
            "Share two connections in a process, keep a bounded pool of channels, and close what is not in use.");
    private static final FindingType NO_HEARTBEAT = new FindingType(
            Severity.WARNING,
            "If the client's machine or network dies, the connection stays open and keeps its unacked messages.",
            "Ask for a heartbeat of 10 to 60 seconds.");
    private static final FindingType MEMORY = new FindingType(
            Severity.CRITICAL,
            "Every publisher in the cluster is blocked.",
            "Drain the deepest queues and close idle connections, or give the node more memory.");
    private static final FindingType DISK = new FindingType(
            Severity.CRITICAL, MEMORY.risk(), "Free disk space on the node, or drain the deepest queues.");
    private static final FindingType PARTITION = new FindingType(
            Severity.CRITICAL,
            "The cluster is split: its sides can disagree, and quorum queues stop on the smaller one.",
            "Fix the network, choose the side to trust, and restart the nodes of the other.");
    private static final FindingType DOWN = new FindingType(
            Severity.CRITICAL,
            "Its classic queues are unavailable, and quorum queues have one replica less.",
            "Start the node or fix its network. If it is gone for good, remove it with forget_cluster_node.");

    void connectionChurn(RuleResult result) {
        result.needsTraffic(broker);
        for (ApiObject overview : result.read(broker.overview(), "churn_rates")) {
            churn(result, overview, "connection", limits.connectionChurn());
            churn(result, overview, "channel", limits.channelChurn());
        }
        Map<String, Integer> bySource = new TreeMap<>();
        for (ApiObject connection : result.read(broker.connections())) {
            bySource.merge(
                    "user " + FindingText.quoted(connection.text("user")) + " at "
                            + FindingText.quoted(connection.text("peer_host")) + " in "
                            + FindingText.virtualHost(connection.virtualHost()),
                    1,
                    Integer::sum);
            long channels = connection.count("channels");
            if (channels >= limits.manyChannels()) {
                result.found(
                        FindingText.client(connection),
                        "It has " + FindingText.count(channels, "channel") + " open.",
                        TOO_MANY);
            }
        }
        bySource.forEach((source, count) -> {
            if (count >= limits.manyConnections()) {
                result.found(source, "It has " + FindingText.count(count, "connection") + " open.", TOO_MANY);
            }
        });
    }

    void noHeartbeat(RuleResult result) {
        // Shovels and federation links inside the broker have no socket.
        ApiList overNetwork = broker.connections()
                .where(connection -> !connection.text("protocol").startsWith("Direct"));
        for (ApiObject connection : result.read(overNetwork, "timeout")) {
            if (connection.count("timeout") == 0) {
                result.found(FindingText.client(connection), "Its heartbeat is 0.", NO_HEARTBEAT);
            }
        }
    }

    void brokerAlarm(RuleResult result) {
        result.read(broker.nodes().where(node -> node.is("running")), "mem_alarm", "disk_free_alarm", "partitions");
        for (ApiObject node : result.read(broker.nodes(), "running")) {
            String subject = "node " + FindingText.quoted(node.name());
            if (!node.is("running")) {
                result.found(subject, "It is stopped, or cut off from the node that answered.", DOWN);
            }
            if (node.is("mem_alarm")) {
                result.found(subject, "Its memory alarm is on.", MEMORY);
            }
            if (node.is("disk_free_alarm")) {
                result.found(subject, "Its disk alarm is on.", DISK);
            }
            List<String> others =
                    node.list("partitions").stream().map(FindingText::unquoted).toList();
            if (!others.isEmpty()) {
                result.found(subject, "It is partitioned from " + FindingText.firstFew(others) + ".", PARTITION);
            }
        }
    }

    /** A service that starts only opens, and one that stops only closes. Churn is both at once. */
    private static void churn(RuleResult result, ApiObject overview, String kind, int limit) {
        double opened = overview.rate("churn_rates." + kind + "_created");
        double closed = overview.rate("churn_rates." + kind + "_closed");
        if (Math.min(opened, closed) >= limit) {
            result.found(
                    "the broker's " + kind + "s",
                    "They are opened at " + FindingText.rate(opened) + " and closed at " + FindingText.rate(closed)
                            + ". The broker does not count this by client.",
                    CHURN);
        }
    }
}
