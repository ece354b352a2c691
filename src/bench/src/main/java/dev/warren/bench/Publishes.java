package dev.warren.bench;

import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** HTTP publishes. All go to Warren's paused sql queue, which is drained afterwards to check that each arrived once. */
final class Publishes {
    private static final String SINGLE = "/api/queues/sql/messages";
    private static final String PUBLISHER = "publisher:" + System.getenv("WARREN_PUBLISHER_PASSWORD");
    private static final int SINGLES = 40_000;
    private static final int PACK = 100;

    private record Rates(double published, Drains.Drained drained) {}

    private Publishes() {}

    static Map<Figure, Double> toWarren(BenchEnvironment env) throws Exception {
        HttpLoad load = new HttpLoad(env.first.port, SINGLE, PUBLISHER, Orders::json);
        return Map.of(Figure.HTTP, publish(env, load, SINGLES, 1).published());
    }

    static Map<Figure, Double> toSpring(BenchEnvironment env) throws Exception {
        env.spring("spring");
        HttpLoad load = new HttpLoad(env.springPort, SINGLE, "none:none", Orders::json);
        return Map.of(Figure.HTTP_SPRING, publish(env, load, SINGLES, 1).published());
    }

    static Map<Figure, Double> toRabbitMq(BenchEnvironment env) throws Exception {
        URI api = URI.create(System.getenv("WARREN_BROKER_MANAGEMENT_URI"));
        HttpLoad load = new HttpLoad(
                api.getPort(),
                "/api/exchanges/%2F/amq.default/publish",
                api.getUserInfo(),
                number ->
                        "{\"routing_key\":\"sql\",\"properties\":{\"delivery_mode\":2,\"message_id\":\"order-" + number
                                + "\"},\"payload_encoding\":\"string\",\"payload\":\""
                                + Orders.json(number).replace("\"", "\\\"") + "\"}");
        return Map.of(Figure.HTTP_RABBITMQ, publish(env, load, SINGLES / 8, 1).published());
    }

    static Map<Figure, Double> inPacks(BenchEnvironment env) throws Exception {
        HttpLoad load = new HttpLoad(
                env.first.port,
                "/api/queues/sql/batches?pack=true",
                PUBLISHER,
                pack -> IntStream.rangeClosed((pack - 1) * PACK + 1, pack * PACK)
                        .mapToObj(number -> "{\"body\":" + Orders.json(number) + "}")
                        .collect(Collectors.joining(",", "[", "]")));
        Rates rates = publish(env, load, 2 * Plan.MANY / PACK, PACK);
        return Map.of(
                Figure.PACKS,
                rates.published(),
                Figure.PACKS_DRAINED,
                rates.drained().rate(),
                Figure.PACKS_MEMORY,
                rates.drained().peak());
    }

    private static Rates publish(BenchEnvironment env, HttpLoad load, int requests, int ordersEach) throws Exception {
        Contender warren = env.warren("sql");
        int count = env.options.scaled(requests);
        env.reset(warren);
        double published = load.requestsASecond(count) * ordersEach;
        return new Rates(published, Drains.drain(env, warren, count * ordersEach));
    }
}
