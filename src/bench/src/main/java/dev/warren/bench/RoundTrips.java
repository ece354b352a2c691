package dev.warren.bench;

import java.util.Arrays;
import java.util.Map;

/** From an AMQP request to its reply, one request at a time, with direct reply-to. */
final class RoundTrips {
    private static final int REQUESTS = 4_000;

    private RoundTrips() {}

    static Map<Figure, Double> time(Figure median, Figure p99, BenchEnvironment env, Contender contender)
            throws Exception {
        int count = env.options.scaled(REQUESTS);
        env.reset(contender);
        contender.consumers().turn(true);
        Waiting.until("the consumers to start", () -> env.broker.consumers(contender.queue()) > 0);
        double[] millis = new double[count];
        for (int number = 1; number <= count; number++) {
            long start = System.nanoTime();
            String reply = env.broker.request(contender.queue(), Orders.json(number));
            millis[number - 1] = (System.nanoTime() - start) / 1e6;
            if (!reply.equals("{\"orderId\":" + number + "}")) {
                throw new IllegalStateException("Order " + number + " got the reply " + reply);
            }
        }
        env.holdBack(contender);
        env.orders.check(count, Orders.NONE, Orders.NOTE, contender.inbox());
        Arrays.sort(millis);
        return Map.of(median, millis[count / 2], p99, millis[count * 99 / 100]);
    }
}
