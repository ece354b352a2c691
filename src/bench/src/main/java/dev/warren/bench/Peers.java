package dev.warren.bench;

import dev.warren.bench.peers.PlainClientPeer;
import dev.warren.bench.peers.SpringPeer;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The JVMs of the products that Warren is compared with. */
final class Peers {
    static final String INBOX = "peer_inbox";

    final int springPort = Jvm.freePort();
    private final Options options;
    private final Broker broker;
    private final Map<Product, Jvm> jvms = new EnumMap<>(Product.class);

    Peers(Options options, Broker broker) {
        this.options = options;
        this.broker = broker;
    }

    /** Declares the queues, and starts the JVM unless it runs. */
    Jvm launch(Product product, List<String> queues) throws IOException {
        broker.declareQuorum(queues);
        Jvm jvm = jvms.get(product);
        if (jvm == null || !jvm.isAlive()) {
            String log = product.name().toLowerCase(Locale.ROOT) + ".log";
            jvm = new Jvm(command(product, queues), options.output().resolve(log));
            jvms.put(product, jvm);
        }
        return jvm;
    }

    void awaitAll() throws Exception {
        for (Jvm jvm : jvms.values()) {
            jvm.command("stop");
        }
    }

    Contender contender(Product product, List<String> queues) throws Exception {
        Jvm jvm = launch(product, queues);
        jvm.command("stop");
        return new Contender(
                product, queues, INBOX, jvm, on -> jvm.command(on ? "start " + String.join(" ", queues) : "stop"));
    }

    private ProcessBuilder command(Product product, List<String> queues) {
        List<String> command = new ArrayList<>(List.of(Jvm.TOOLS.resolve("java").toString()));
        // Whatever flags the packaged server gives its JVM, the peers get too.
        command.add("@" + Options.ROOT.resolve("liberty/jvm.options"));
        command.addAll(options.jvmFlags());
        command.addAll(List.of("-Dserver.port=" + springPort, "-Dbench.batch=" + options.peerBatch()));
        ProcessBuilder process = new ProcessBuilder(command).directory(Options.SCRATCH.toFile());
        if (product == Product.QUARKUS) {
            configureQuarkus(process, queues);
        } else {
            Class<?> main = product == Product.SPRING ? SpringPeer.class : PlainClientPeer.class;
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        }
        return process;
    }

    /** A channel's queue is fixed at the start, and each further queue takes a copy of the channel. */
    private static void configureQuarkus(ProcessBuilder process, List<String> queues) {
        List<String> command = process.command();
        command.add("-Dsmallrye.messaging.worker.orders.max-concurrency=" + 8 * queues.size());
        if (queues.size() > 1) {
            command.add("-Dmp.messaging.incoming.orders.concurrency=" + queues.size());
            for (int i = 0; i < queues.size(); i++) {
                command.add("-Dmp.messaging.incoming.orders$" + (i + 1) + ".queue.name=" + queues.get(i));
            }
        }
        command.addAll(List.of(
                "-jar",
                Options.BUILT.resolve("quarkus/quarkus-app/quarkus-run.jar").toString()));
        URI uri = URI.create(System.getenv("WARREN_BROKER_URI"));
        String[] login = uri.getUserInfo().split(":", 2);
        process.environment()
                .putAll(Map.of(
                        "RABBITMQ_HOST",
                        uri.getHost(),
                        "RABBITMQ_PORT",
                        Integer.toString(uri.getPort()),
                        "RABBITMQ_USERNAME",
                        login[0],
                        "RABBITMQ_PASSWORD",
                        login[1]));
    }
}
