package dev.warren.bench;

import java.net.InetAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.subethamail.smtp.server.SMTPServer;

/** A newsletter that two instances send at one rate. */
final class Mails {
    private record Arrival(String recipient, long nanoTime) {}

    private Mails() {}

    static Map<Figure, Double> atRate(BenchEnvironment env) throws Exception {
        int count = env.options.scaled(2_000);
        List<Arrival> arrivals = new CopyOnWriteArrayList<>();
        SMTPServer server = SMTPServer.port(env.smtpPort)
                .bindAddress(InetAddress.getLoopbackAddress())
                .hostName("localhost")
                .insertReceivedHeaders(false)
                .messageHandler((context, from, to, data) -> arrivals.add(new Arrival(to, System.nanoTime())))
                .build();
        server.start();
        try {
            Contender warrens = env.twoWarrens("email");
            env.reset(warrens);
            env.broker.fill(
                    "email",
                    count,
                    number -> "{\"to\":\"" + reader(number) + "\",\"subject\":\"News\",\"text\":\"" + Orders.NOTE
                            + "\"}");
            warrens.consumers().turn(true);
            Waiting.untilNone("the mails", () -> (long) count - arrivals.size());
            Waiting.untilNone(
                    "their commits", () -> count - env.database.count("warren.inbox where body_hash is not null"));
            env.holdBack(warrens);
        } finally {
            server.stop();
        }
        Set<String> missed =
                IntStream.rangeClosed(1, count).mapToObj(Mails::reader).collect(Collectors.toCollection(HashSet::new));
        arrivals.forEach(arrival -> missed.remove(arrival.recipient()));
        if (arrivals.size() != count || !missed.isEmpty()) {
            throw new IllegalStateException(
                    arrivals.size() + " mails for " + count + " readers, and " + missed.size() + " got none");
        }
        return Map.of(
                Figure.MAIL,
                (count - 1)
                        * 1e9
                        / (arrivals.get(count - 1).nanoTime() - arrivals.get(0).nanoTime()));
    }

    private static String reader(int number) {
        return "reader-" + number + "@example.com";
    }
}
