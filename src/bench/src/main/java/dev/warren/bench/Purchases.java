package dev.warren.bench;

import dev.warren.bench.Trial.Work;
import java.util.Map;

/** A request commits a purchase and an outbox message together, and a consumer commits the order in that message. */
final class Purchases {
    private static final int REQUESTS = 6_000;

    private Purchases() {}

    static Work rate(Figure figure) {
        return (env, contender) -> {
            int count = env.options.scaled(REQUESTS);
            String outbox = contender.product() == Product.WARREN ? "warren.held" : "event_publication";
            if (contender.product() == Product.SPRING) {
                // Otherwise Modulith's statements might be planned for a table that stays empty.
                env.database.execute("truncate " + outbox);
            }
            env.resetAndConsume(contender);
            CpuTime before = CpuTime.now(contender.jvm());
            new HttpLoad(env.port(contender), "", n -> "/shop/purchases/" + contender.queueFor(n), env.orders::json)
                    .requestsASecond(count, HttpLoad.CONNECTIONS);
            Waiting.untilNone("the rows", () -> count - env.orders.rows());
            Waiting.untilNone("the outbox to empty", () -> env.database.count(outbox));
            before.printUsedSince(count);
            Drains.finish(env, contender, count);
            env.orders.checkNumbers("purchases", count);
            return Map.of(figure, count / env.database.number("""
                    select extract(epoch from max(written_at) - (select min(written_at) from purchases)) from orders
                    """));
        };
    }
}
