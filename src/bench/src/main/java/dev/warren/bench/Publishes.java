package dev.warren.bench;

import dev.warren.bench.Drains.Drained;
import dev.warren.bench.Trial.Work;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** HTTP publishes to queues whose consumers are stopped. They are drained afterwards, to check that each arrived once. */
final class Publishes {
    private static final String PUBLISHER = "publisher:" + System.getenv("WARREN_PUBLISHER_PASSWORD");
    private static final int SINGLES = 30_000;
    private static final int PACK = 100;
    private static final int BATCH = 500;

    private Publishes() {}

    static Work singly(Figure figure) {
        return (env, contender) -> {
            int count = env.options.scaled(SINGLES);
            env.reset(contender);
            CpuTime before = CpuTime.now(contender.jvm());
            double rate = singles(env, contender).requestsASecond(count, HttpLoad.CONNECTIONS);
            before.printUsedSince(count);
            Drains.drain(env, contender, count);
            return Map.of(figure, rate);
        };
    }

    /** The load begins when the restarted product is ready. Warren's queues stay paused through the restart. */
    static Work afterStart(Figure figure, int seconds) {
        return (env, running) -> {
            env.reset(running);
            env.stopForRestart(running);
            long start = System.nanoTime();
            Contender started =
                    env.contender(running.product(), running.queues().get(0));
            double ready = Waiting.secondsSince(start);
            HttpLoad load = singles(env, started);
            double rate = load.requestsASecond(env.options.scaled(Duration.ofSeconds(seconds)));
            Drains.drain(env, started, load.sent());
            return Map.of(
                    figure, rate, running.product() == Product.WARREN ? Figure.READY : Figure.READY_SPRING, ready);
        };
    }

    static Map<Figure, Double> toManagementApi(BenchEnvironment env, Contender warren) throws Exception {
        URI api = URI.create(System.getenv("WARREN_BROKER_MANAGEMENT_URI"));
        int count = env.options.scaled(SINGLES / 10);
        env.reset(warren);
        IntFunction<String> body = number -> """
                {"routing_key":"%s","properties":{"delivery_mode":2,"message_id":"order-%d"},\
                "payload_encoding":"string","payload":"%s"}""".formatted(
                        warren.queueFor(number), number, env.orders.json(number).replace("\"", "\\\""));
        double rate = new HttpLoad(
                        api.getPort(), api.getUserInfo(), n -> "/api/exchanges/%2F/amq.default/publish", body)
                .requestsASecond(count, HttpLoad.CONNECTIONS);
        Drains.drain(env, warren, count);
        return Map.of(Figure.HTTP_RABBITMQ, rate);
    }

    static Map<Figure, Double> inPacks(BenchEnvironment env, Contender warren) throws Exception {
        int packs = Math.max(2, env.options.scaled(300_000) / PACK);
        env.reset(warren);
        double rate = PACK
                * new HttpLoad(
                                env.port(warren),
                                PUBLISHER,
                                n -> path(warren.queueFor(n), "batches?pack=true"),
                                items(env, PACK, ""))
                        .requestsASecond(packs, HttpLoad.CONNECTIONS);
        Drained drained = Drains.drain(env, warren, packs * PACK);
        return Map.of(Figure.PACKS, rate, Figure.PACKS_DRAINED, drained.rate(), Figure.PACKS_MEMORY, drained.peak());
    }

    /** One request at a time, and to one queue, as only that keeps a key's order. */
    static Map<Figure, Double> inBatchesWithOneKey(BenchEnvironment env, Contender warren) throws Exception {
        int batches = Math.max(1, env.options.scaled(4_000) / BATCH);
        env.reset(warren);
        double rate = BATCH
                * new HttpLoad(
                                env.port(warren),
                                PUBLISHER,
                                n -> path(warren.queueFor(0), "batches"),
                                items(env, BATCH, "\"key\":\"one\","))
                        .requestsASecond(batches, 1);
        Drains.drain(env, warren, Backlog.of(batches * BATCH).withKeys(1).ordered(), env.orders.note);
        return Map.of(Figure.ONE_KEY, rate);
    }

    private static HttpLoad singles(BenchEnvironment env, Contender contender) {
        String login = contender.product() == Product.WARREN ? PUBLISHER : "";
        return new HttpLoad(env.port(contender), login, n -> path(contender.queueFor(n), "messages"), env.orders::json);
    }

    private static String path(String queue, String rest) {
        return "/api/queues/" + queue + "/" + rest;
    }

    private static IntFunction<String> items(BenchEnvironment env, int size, String members) {
        return request -> IntStream.rangeClosed((request - 1) * size + 1, request * size)
                .mapToObj(number -> "{" + members + "\"body\":" + env.orders.json(number) + "}")
                .collect(Collectors.joining(",", "[", "]"));
    }
}
