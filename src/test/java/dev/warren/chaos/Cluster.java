package dev.warren.chaos;

import dev.warren.config.BrokerUri;
import dev.warren.testing.PrivateService;
import dev.warren.testing.TestBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The run's own RabbitMQ nodes. */
final class Cluster implements AutoCloseable {
    final List<PrivateService> nodes;
    private TestBroker broker;

    Cluster(Path directory, int size) {
        nodes = IntStream.rangeClosed(1, size)
                .mapToObj(i -> new PrivateService("rabbitmq", directory.resolve("rabbitmq-" + i)))
                .toList();
    }

    /** All have joined before a queue is declared, so each queue has a replica on every node. */
    void form() {
        PrivateService first = nodes.get(0);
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

    /** Nodes wait for each other, so all are launched before any is waited for. */
    void restart() {
        nodes.forEach(node -> node.start("--no-wait"));
        nodes.forEach(PrivateService::start);
    }

    TestBroker broker() {
        return broker;
    }

    List<Integer> ports() {
        return nodes.stream()
                .map(node -> BrokerUri.parse(node.setting("WARREN_BROKER_URI"))
                        .orElseThrow()
                        .port())
                .toList();
    }

    PrivateService leaderOf(String queue) {
        String leader = broker.manage("GET", "queues/" + broker.virtualHost() + "/" + queue, null)
                .asJsonObject()
                .getString("leader");
        return nodes.stream()
                .filter(node -> read(node, "node").equals(leader))
                .findFirst()
                .orElseThrow();
    }

    /** SIGKILL for a service's main process and all below it. */
    static void kill(PrivateService service) {
        ProcessHandle main =
                ProcessHandle.of(Long.parseLong(read(service, "pid"))).orElseThrow();
        List<ProcessHandle> children = main.descendants().toList();
        main.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private static String read(PrivateService service, String file) {
        try {
            return Files.readString(service.directory().resolve(file)).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        nodes.parallelStream().forEach(PrivateService::stop);
        // The last node to stop ends what they share, and none may have seen itself as the last.
        nodes.get(0).stop();
    }
}
