package dev.warren.bench;

import java.util.List;
import java.util.concurrent.Callable;

/** The services and the products. Their JVMs start together, and are kept for later trials. */
final class BenchEnvironment {
    private static final String WARREN_INBOX = "(select * from warren.inbox where body_hash is not null)";

    final Options options;
    final Broker broker;
    final Database database = new Database();
    final Orders orders;
    final int smtpPort = Jvm.freePort();
    final int webhookPort = Jvm.freePort();
    final WarrenInstance warren;
    private final WarrenApplication application;
    private final Peers peers;

    BenchEnvironment(Options options) throws Exception {
        this.options = options;
        broker = new Broker(options.randomIds());
        orders = new Orders(database, options.bodyBytes());
        application = new WarrenApplication(options, smtpPort, webhookPort);
        warren = new WarrenInstance("warren", options, application);
        peers = new Peers(options, broker);
        for (Trial trial : options.trials()) {
            if (trial.product() == Product.WARREN) {
                warren.launch();
            } else {
                peers.launch(trial.product(), options.queues(trial.queue()));
            }
        }
        // So that no run shares the cores with a start.
        peers.awaitAll();
        if (warren.isRunning()) {
            warren.ready();
        }
    }

    /** Starts the product unless it runs, and returns when it is ready and has its queues. */
    Contender contender(Product product, String queue) throws Exception {
        List<String> queues = options.queues(queue);
        if (product != Product.WARREN) {
            return peers.contender(product, queues);
        }
        Jvm jvm = warren.ready();
        for (String one : queues) {
            jvm.await("the queue " + one, () -> broker.exists(one));
        }
        return new Contender(product, queues, WARREN_INBOX, jvm, on -> {
            warren.consume(queues, on);
            if (!on) {
                Waiting.until("the consumers to stop", () -> broker.consumers(queues) == 0);
            }
        });
    }

    int port(Contender contender) {
        return contender.product() == Product.WARREN ? warren.port : peers.springPort;
    }

    /** Warren will come back as the stock server, with the caches that an earlier start of that has left. */
    void stopForRestart(Contender contender) throws Exception {
        contender.jvm().stop();
        if (contender.product() == Product.WARREN && application.removeAdditions()) {
            warren.ready().stop();
        }
    }

    <T> T withSecondWarren(Callable<T> work) throws Exception {
        Jvm second = new WarrenInstance("warren-second", options, application).ready();
        try {
            return work.call();
        } finally {
            second.stop();
        }
    }

    /** Stops the contender's consumers, and empties its queues and the tables. */
    void reset(Contender contender) throws Exception {
        database.execute("truncate " + (contender.product() == Product.WARREN ? "warren.inbox" : Peers.INBOX));
        resetButForInbox(contender);
    }

    void resetAndConsume(Contender contender) throws Exception {
        reset(contender);
        contender.consumers().turn(true);
        for (String queue : contender.queues()) {
            Waiting.until("the consumers to start", () -> broker.consumers(List.of(queue)) > 0);
        }
    }

    void resetButForInbox(Contender contender) throws Exception {
        contender.consumers().turn(false);
        broker.purge(contender.queues());
        if (warren.isRunning()) {
            // Truncating would pass by the triggers that keep Warren's counts.
            database.execute("delete from warren.held");
            database.execute("vacuum warren.held");
        }
        orders.clear();
        // So that no run pays for writing out an earlier one's pages.
        database.execute("checkpoint");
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
}
