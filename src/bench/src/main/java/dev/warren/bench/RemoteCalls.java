package dev.warren.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.subethamail.smtp.server.SMTPServer;

/** Mails and webhook calls, to receivers in the driver. */
final class RemoteCalls {
    private static final Duration SLOW = Duration.ofMillis(200);
    private static final int SLOW_CALLS = 1_500;

    /** A mail is identified by its recipient, and a webhook call by its body. */
    private record Call(String identity, long startNanos, long endNanos) {}

    private final BenchEnvironment env;
    private final Contender warren;
    private final Duration delay;
    private final int count;
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private long connections;

    private RemoteCalls(BenchEnvironment env, Contender warren, Duration delay, int unscaledCount) {
        this.env = env;
        this.warren = warren;
        this.delay = delay;
        this.count = env.options.scaled(unscaledCount);
    }

    static Map<Figure, Double> slowWebhooks(BenchEnvironment env, Contender warren) throws Exception {
        RemoteCalls run = new RemoteCalls(env, warren, SLOW, SLOW_CALLS);
        run.sendWebhooks();
        return Map.of(Figure.WEBHOOKS, run.inFlight(), Figure.WEBHOOK_CONNECTIONS, (double) run.connections);
    }

    static Map<Figure, Double> slowMails(BenchEnvironment env, Contender warren) throws Exception {
        RemoteCalls run = new RemoteCalls(env, warren, SLOW, SLOW_CALLS);
        run.sendMails();
        return Map.of(Figure.MAILS, run.inFlight(), Figure.MAIL_CONNECTIONS, (double) run.connections);
    }

    /** A newsletter that two instances send at one rate. */
    static Map<Figure, Double> mailsAtRate(BenchEnvironment env, Contender warren) throws Exception {
        return env.withSecondWarren(() -> {
            RemoteCalls run = new RemoteCalls(env, warren, Duration.ZERO, 2_000);
            run.sendMails();
            List<Long> starts = run.starts();
            return Map.of(Figure.MAIL_RATE, (run.count - 1) * 1e9 / (starts.get(run.count - 1) - starts.get(0)));
        });
    }

    private void sendWebhooks() throws Exception {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), env.webhookPort), 500);
        ExecutorService threads = Executors.newCachedThreadPool();
        server.setExecutor(threads);
        server.createContext("/orders", exchange -> {
            receive(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            send(env.orders::json, env.orders::json);
        } finally {
            server.stop(0);
            threads.shutdown();
        }
    }

    private void sendMails() throws Exception {
        SMTPServer server = SMTPServer.port(env.smtpPort)
                .bindAddress(InetAddress.getLoopbackAddress())
                .backlog(500)
                .hostName("localhost")
                .insertReceivedHeaders(false)
                .messageHandler((context, from, to, data) -> receive(to))
                .build();
        IntFunction<String> reader = number -> "reader-" + number + "@example.com";
        server.start();
        try {
            send(
                    n -> "{\"to\":\"" + reader.apply(n) + "\",\"subject\":\"News\",\"text\":\"" + env.orders.note
                            + "\"}",
                    reader);
        } finally {
            server.stop();
        }
    }

    private void receive(String identity) {
        long start = System.nanoTime();
        Waiting.parkUntil(start + delay.toNanos());
        calls.add(new Call(identity, start, System.nanoTime()));
    }

    private void send(IntFunction<String> body, IntFunction<String> identity) throws Exception {
        env.reset(warren);
        env.broker.fill(warren, Backlog.of(count), body);
        String start = env.database.text("select now()");
        warren.consumers().turn(true);
        Waiting.untilNone("the calls", () -> (long) count - calls.size());
        Waiting.untilNone("their commits", () -> count - env.database.count(warren.inbox() + " as inbox"));
        // The pool also keeps connections from earlier trials, so only those count that have run a statement.
        connections = env.database.count(
                "pg_stat_activity where application_name = 'warren' and state_change > ?::timestamptz", start);
        warren.consumers().turn(false);
        Set<String> arrived = calls.stream().map(Call::identity).collect(Collectors.toSet());
        long missing = IntStream.rangeClosed(1, count)
                .mapToObj(identity)
                .filter(one -> !arrived.contains(one))
                .count();
        if (calls.size() != count || missing > 0) {
            throw new IllegalStateException(
                    calls.size() + " calls for " + count + " messages, and " + missing + " had none");
        }
    }

    /** The mean over time, from when a third of the calls had begun until the last one began. */
    private double inFlight() {
        List<Long> starts = starts();
        long from = starts.get(count / 3);
        long to = starts.get(count - 1);
        return calls.stream()
                        .mapToDouble(
                                call -> Math.max(0, Math.min(call.endNanos(), to) - Math.max(call.startNanos(), from)))
                        .sum()
                / (to - from);
    }

    private List<Long> starts() {
        return calls.stream().map(Call::startNanos).sorted().toList();
    }
}
