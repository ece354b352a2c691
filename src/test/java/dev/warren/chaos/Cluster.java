package dev.warren.chaos;

import dev.warren.testing.PrivateService;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestBroker;
import dev.warren.testing.Waiting;
import dev.warren.testing.WarrenServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The run's own RabbitMQ nodes, which reach each other through proxies. */
final class Cluster implements AutoCloseable {
    /** How epmd, Erlang's name server, begins an answer that has a node's port in its next two bytes. */
    private static final short PORT_FOUND = 119 << 8;

    private record Link(PrivateService from, int toPort) {}

    final List<PrivateService> nodes;
    private final Map<Link, Proxy> links = new ConcurrentHashMap<>();
    private final List<Proxy> nameServers = new ArrayList<>();
    private TestBroker broker;

    Cluster(Path directory, int size) {
        // Without it, nodes that keep their metadata in Mnesia would not join again after a partition.
        String partitions = "cluster_partition_handling = pause_minority";
        nodes = IntStream.rangeClosed(1, size)
                .mapToObj(i -> new PrivateService("rabbitmq", directory.resolve("rabbitmq-" + i), partitions))
                .toList();
    }

    /** All have joined before a queue is declared, so each queue has a replica on every node. */
    void form() throws IOException {
        PrivateService first = nodes.get(0);
        if (nodes.size() > 1) {
            int epmd = WarrenServer.freePort();
            Files.writeString(first.directory().resolve("epmd.port"), epmd + "\n");
            for (PrivateService node : nodes) {
                routeThroughProxies(node, epmd);
            }
        }
        first.start();
        nodes.stream()
                .skip(1)
                .forEach(node -> node.start("--join", first.directory().toString()));
        broker = first.newVirtualHost();
        int members = broker.manage("GET", "nodes", null).asJsonArray().size();
        if (members != nodes.size()) {
            throw new IllegalStateException("The cluster has " + members + " of its " + nodes.size() + " nodes.");
        }
    }

    /** The node gets a name server of its own, which answers with a proxy's port in place of another node's. */
    private void routeThroughProxies(PrivateService node, int epmd) throws IOException {
        Proxy nameServer = new Proxy(epmd);
        nameServers.add(nameServer);
        nameServer.editReplies(answer -> {
            if (answer.limit() >= 4 && answer.getInt(0) == epmd) {
                // A list of names begins with the port that was asked, and the node checks that.
                answer.putInt(0, nameServer.port());
            } else if (answer.limit() >= 4
                    && answer.getShort(0) == PORT_FOUND
                    && answer.getChar(2) != clusterPort(node)) {
                answer.putChar(2, (char) link(node, answer.getChar(2)).port());
            }
        });
        Files.writeString(
                node.directory().resolve("rabbitmq-env.conf"), "export ERL_EPMD_PORT=" + nameServer.port() + "\n");
    }

    /** All that connects the node with the others, in both directions. */
    List<Proxy> linksOf(PrivateService node) {
        List<Proxy> proxies = nodes.stream()
                .filter(other -> !other.equals(node))
                .flatMap(other -> Stream.of(link(node, clusterPort(other)), link(other, clusterPort(node))))
                .toList();
        Waiting.patiently()
                .alias("the node is connected to the others through the proxies")
                .until(() -> proxies.stream().mapToInt(Proxy::openConnections).sum() >= nodes.size() - 1);
        return proxies;
    }

    private Proxy link(PrivateService from, int toPort) {
        return links.computeIfAbsent(new Link(from, toPort), link -> new Proxy(toPort));
    }

    private static int clusterPort(PrivateService node) {
        return Integer.parseInt(node.read("dist.port"));
    }

    /** Nodes wait for each other, so all are launched before any is waited for. */
    void restart() {
        nodes.forEach(node -> node.start("--no-wait"));
        nodes.forEach(PrivateService::start);
    }

    /** The replicas that have asked their leader for missing entries, and wait for them, by node. */
    String stalledReplicas() {
        return nodes.get(0).ctl("eval", """
                [{Node, lists:last(string:split(atom_to_list(element(1, Replica)), "_"))}
                 || Node <- [node() | nodes()], Replica <- rpc:call(Node, ets, tab2list, [ra_state]),
                    element(2, Replica) == await_condition].""").replaceAll("\\s+", "");
    }

    TestBroker broker() {
        return broker;
    }

    List<Integer> ports() {
        return nodes.stream()
                .map(node -> Integer.parseInt(node.read("amqp.port")))
                .toList();
    }

    PrivateService leaderOf(String queue) {
        return Waiting.patiently()
                .ignoreExceptions()
                .until(
                        () -> {
                            String leader = broker.manage("GET", "queues/" + broker.virtualHost() + "/" + queue, null)
                                    .asJsonObject()
                                    .getString("leader");
                            return nodes.stream()
                                    .filter(node -> node.read("node").equals(leader))
                                    .findFirst()
                                    .orElse(null);
                        },
                        Objects::nonNull);
    }

    @Override
    public void close() throws IOException {
        if (broker != null) {
            nodes.forEach(PrivateService::kill); // quicker, and their data is not needed again
        }
        // In turn, since the last to stop ends what they share, and two at once would both try.
        nodes.forEach(PrivateService::stop);
        for (Proxy proxy :
                Stream.concat(nameServers.stream(), links.values().stream()).toList()) {
            proxy.close();
        }
    }
}
