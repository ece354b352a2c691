package dev.warren.bench;

import dev.warren.bench.Drains.Drained;
import java.util.Map;

/** Backlogs that are far larger than the heap. */
final class LargeBacklogs {
    private static final int INBOX_IDS = 5_000_000;
    private static final int LARGE_MEBIBYTES = 15;

    private LargeBacklogs() {}

    /** The inbox is filled once, and keeps the ids of each run for the next. */
    static Map<Figure, Double> deep(BenchEnvironment env, Contender warren) throws Exception {
        int ids = env.options.scaled(INBOX_IDS);
        if (env.database.count("warren.inbox") < ids) {
            env.reset(warren);
            env.database.execute("""
                    insert into warren.inbox (queue, message_key, body_hash, processed_at)
                    select 'sql', convert_to(id, 'UTF8'), n, now() - interval '6 days' + n * interval '1 ms'
                    from generate_series(1, ?) as n,
                         overlay(md5(n::text)::uuid::text placing case when ? then '' else lpad(to_hex(n), 8, '0') end from 1) as id
                    """, ids, env.options.randomIds());
            env.database.execute("vacuum analyze warren.inbox");
        }
        env.resetButForInbox(warren);
        Drained drained = Drains.fillAndDrain(env, warren, Backlog.of(1_500_000));
        return Map.of(
                Figure.SQL_DEEP,
                drained.rate(),
                Figure.DEEP_MEMORY,
                drained.peak(),
                Figure.DEEP_GROWTH,
                drained.growth());
    }

    static Map<Figure, Double> million(BenchEnvironment env, Contender warren) throws Exception {
        return Drains.rateAndMemory(Figure.MILLION, Figure.MILLION_MEMORY, Backlog.of(1_000_000))
                .run(env, warren);
    }

    /** The whole note goes to the database, which keeps its digest. */
    static Map<Figure, Double> largeBodies(BenchEnvironment env, Contender warren) throws Exception {
        Backlog backlog = Backlog.of(300).scaled(env.options);
        String note = "x".repeat(LARGE_MEBIBYTES << 20);
        env.reset(warren);
        env.broker.fill(warren, backlog, number -> Orders.json(number, false, note));
        Drained drained = Drains.drain(env, warren, backlog, env.database.text("select md5(?)", note));
        return Map.of(Figure.LARGE, drained.rate() * LARGE_MEBIBYTES, Figure.LARGE_MEMORY, drained.peak());
    }
}
