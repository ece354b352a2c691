package dev.warren.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The morning after a bad deploy: replaying many dead letters, and looking through very many. */
final class DeadLetters {
    private static final String OPEN = "warren.held where state = 'dead'";
    private static final int REPLAY_SECONDS = 10;
    private static final int CAUSES = 20;
    private static final int LOOKS = 5;

    private DeadLetters() {}

    /** The replay has a rate, so that the kill comes in the middle of it. */
    static Map<Figure, Double> replay(BenchEnvironment env, Contender warren) throws Exception {
        int count = env.options.scaled(40_000);
        double dying = refuse(env, warren, count);
        long start = System.nanoTime();
        env.warren.call(
                "POST",
                "/api/replays",
                "{\"queue\":\"sql\",\"ratePerSecond\":" + Math.max(1, count / REPLAY_SECONDS) + "}");
        Waiting.untilNone("a third of the replay", () -> count / 3 - env.orders.rows());
        warren.jvm().kill();
        if (env.database.count(OPEN) == 0) {
            throw new IllegalStateException("The replay was over before the kill");
        }
        Contender restarted = env.contender(Product.WARREN, "sql");
        Waiting.untilNone("the rest of the replay", () -> count - env.orders.rows());
        double seconds = Waiting.secondsSince(start);
        Waiting.untilNone(
                "the dead letters to close", () -> env.database.count("warren.held where state <> 'processed'"));
        Drains.finish(env, restarted, count);
        return Map.of(Figure.DYING, dying, Figure.REPLAY, seconds);
    }

    static Map<Figure, Double> browse(BenchEnvironment env, Contender warren) throws Exception {
        int count = env.options.scaled(1_000_000);
        refuse(env, warren, 1);
        multiply(env.database, count);
        return Map.of(
                Figure.OVERVIEW, millis(env, "/api/queues", "dead", count),
                Figure.LIST, millis(env, "/api/dead-letters", "total", count),
                Figure.GROUPS, millis(env, "/api/dead-letter-groups", "count", count),
                Figure.SEARCH, millis(env, "/api/dead-letters?text=customer-2-only", "total", 1));
    }

    /** Also waits for the broker's copies of them to be drained. */
    static void await(BenchEnvironment env, int count) throws Exception {
        Waiting.untilNone("the dead letters", () -> count - env.database.count(OPEN));
        Waiting.untilNone("warren.dead to empty", () -> env.broker.ready(List.of("warren.dead")));
        long dead = env.database.count(OPEN);
        if (dead != count) {
            throw new IllegalStateException("Wanted " + count + " dead letters, but there are " + dead);
        }
    }

    /** Has the table refuse that many good orders, and returns how many a second became dead letters. */
    private static double refuse(BenchEnvironment env, Contender warren, int count) throws Exception {
        env.reset(warren);
        Drains.fill(env, warren, Backlog.of(count));
        env.database.execute("alter table orders add constraint bad_deploy check (order_id < 0)");
        try {
            long start = System.nanoTime();
            warren.consumers().turn(true);
            await(env, count);
            return count / Waiting.secondsSince(start);
        } finally {
            env.database.execute("alter table orders drop constraint bad_deploy");
        }
    }

    /** Copies the one real dead letter, with other ids, bodies, times and causes. */
    private static void multiply(Database database, int count) throws Exception {
        database.execute("""
                insert into warren.held (id, state, queue, message_id, message_key, body_hash, attempt_count, reason,
                    cause_group, died_at, error, exchange, routing_key, properties, body)
                select copy.id, state, queue, convert_to(copy.id::text, 'UTF8'), convert_to(copy.id::text, 'UTF8'), n,
                    attempt_count, reason, cause_group # (n % ?), died_at - (? - n) * interval '50 ms', error, exchange,
                    routing_key, properties,
                    convert_to(replace(convert_from(body, 'UTF8'), 'customer-1', 'customer-' || n || '-only'), 'UTF8')
                from warren.held, generate_series(2, ?) as n,
                     lateral (select overlay(md5(n::text) placing lpad(to_hex(n), 8, '0') from 1)::uuid as id) as copy
                """, CAUSES, count, count);
        // As if they had died over hours, and not in one statement.
        Waiting.untilNone("Warren to sum up its counts", () -> database.count("warren.dead_count") - CAUSES);
        database.execute("vacuum analyze warren.held, warren.dead_count");
        database.execute("checkpoint");
    }

    /** The median time for an answer, in which the members of that name must add up to what is wanted. */
    private static double millis(BenchEnvironment env, String path, String member, long wanted) throws Exception {
        double[] millis = new double[LOOKS];
        for (int i = 0; i < LOOKS; i++) {
            long start = System.nanoTime();
            String answer = env.warren.call("GET", path, "");
            millis[i] = 1000 * Waiting.secondsSince(start);
            long found = JsonMapper.shared().readTree(answer).findValues(member).stream()
                    .mapToLong(value -> value.asLong())
                    .sum();
            if (found != wanted) {
                throw new IllegalStateException(path + " returned " + found + " for " + member + ", not " + wanted);
            }
        }
        Arrays.sort(millis);
        return millis[LOOKS / 2];
    }
}
