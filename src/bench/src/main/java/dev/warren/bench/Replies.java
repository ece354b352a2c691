package dev.warren.bench;

import dev.warren.bench.Trial.Work;
import java.util.Arrays;
import java.util.Map;

/** From an AMQP request to its reply, one request at a time, with direct reply-to. */
final class Replies {
    private static final int REQUESTS = 2_000;

    private Replies() {}

    static Work time(Figure median, Figure p99) {
        return (env, contender) -> {
            int count = env.options.scaled(REQUESTS);
            env.resetAndConsume(contender);
            double[] millis = new double[count];
            for (int number = 1; number <= count; number++) {
                long start = System.nanoTime();
                String reply = env.broker.request(contender.queueFor(number), env.orders.json(number));
                millis[number - 1] = (System.nanoTime() - start) / 1e6;
                if (!reply.equals("{\"orderId\":" + number + "}")) {
                    throw new IllegalStateException("Order " + number + " got the reply " + reply);
                }
            }
            Drains.finish(env, contender, count);
            Arrays.sort(millis);
            return Map.of(median, millis[count / 2], p99, millis[count * 99 / 100]);
        };
    }
}
