package dev.warren.bench;

import static java.util.Objects.requireNonNull;

import dev.warren.bench.peers.ByHand;
import dev.warren.bench.peers.SpringPeer;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The services and the contenders. Each JVM starts when it is first needed, and is kept for later trials. */
final class BenchEnvironment {
    final Options options;
    final Broker broker;
    final Database database = new Database();
    final Orders orders = new Orders(database);
    final int smtpPort = Jvm.freePort();
    final int springPort = Jvm.freePort();
    final WarrenInstance first;
    private final WarrenInstance second;
    private final Map<Class<?>, Jvm> peers = new HashMap<>();

    BenchEnvironment(Options options) throws Exception {
        this.options = options;
        broker = new Broker(options.randomIds());
        first = new WarrenInstance("warren", options, smtpPort);
        second = new WarrenInstance("warren-second", options, smtpPort);
    }

    Contender warren(String queue) throws Exception {
        second.stop();
        return firstWarren(queue);
    }

    Contender twoWarrens(String queue) throws Exception {
        Contender both = firstWarren(queue);
        second.running();
        return both;
    }

    Contender spring(String queue) throws Exception {
        Contender spring = peer(SpringPeer.class, queue);
        spring.jvm().await("Spring to listen", () -> {
            new Socket(InetAddress.getLoopbackAddress(), springPort).close();
            return true;
        });
        return spring;
    }

    Contender byHand() throws Exception {
        return peer(ByHand.class, "by-hand");
    }

    /** Holds the contender back, and empties its queue and the tables. */
    void reset(Contender contender) throws Exception {
        database.execute("truncate " + contender.inbox());
        resetButForInbox(contender);
    }

    void resetButForInbox(Contender contender) throws Exception {
        holdBack(contender);
        broker.purge(contender.queue());
        if (first.isRunning()) {
            // Truncating would pass by the triggers that keep Warren's counts.
            database.execute("delete from warren.held");
            database.execute("vacuum warren.held");
        }
        orders.clear();
        // So that no run pays for writing out an earlier one's pages.
        database.execute("checkpoint");
    }

    void holdBack(Contender contender) throws Exception {
        contender.consumers().turn(false);
        Waiting.until("the consumers to stop", () -> broker.consumers(contender.queue()) == 0);
    }

    String describe() {
        return "%d cores, Java %s, RabbitMQ %s, PostgreSQL %s. %s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("java.version"),
                        broker.version(),
                        database.version,
                        options);
    }

    private Contender firstWarren(String queue) throws Exception {
        Jvm jvm = first.running();
        jvm.await("the queue to be declared", () -> broker.exists(queue));
        return new Contender(queue, "warren.inbox", jvm, on -> first.consume(queue, on));
    }

    private Contender peer(Class<?> main, String queue) throws Exception {
        broker.declareQuorum(queue);
        if (!peers.containsKey(main)) {
            peers.put(main, new Jvm(peerCommand(main), options.output().resolve(main.getSimpleName() + ".log")));
        }
        Jvm jvm = requireNonNull(peers.get(main));
        return new Contender(queue, "peer_inbox", jvm, on -> jvm.tell(on ? "start " + queue : "stop"));
    }

    private ProcessBuilder peerCommand(Class<?> main) {
        List<String> command = new ArrayList<>(List.of(Jvm.TOOLS.resolve("java").toString()));
        // Whatever flags the packaged server gives its JVM, the peers get too.
        Path serverFlags = Options.ROOT.resolve("liberty/jvm.options");
        if (Files.exists(serverFlags)) {
            command.add("@" + serverFlags);
        }
        command.addAll(options.jvmFlags);
        command.addAll(List.of("-Dserver.port=" + springPort, "-Dbench.batch=" + options.peerBatch()));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        return new ProcessBuilder(command).directory(Options.SCRATCH.toFile());
    }
}
