package dev.warren.operations;

import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Transactions for people: they fail at once in an outage, and a deadlock with a worker is not their problem. */
@Singleton
class Transactions {
    private static final int TRIES = 3;
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final Database database;
    private final DatabaseHealth health;

    @Inject
    Transactions(Database database, DatabaseHealth health) {
        this.database = database;
        this.health = health;
    }

    <T> T run(Function<Sql, T> work) {
        Optional<String> trouble = health.trouble();
        if (trouble.isPresent()) {
            throw new OperationException.Unavailable(trouble.get());
        }
        for (int tried = 1; ; tried++) {
            try {
                return database.transaction(LIMIT, sql -> {
                    // The best plan depends on the filter's values, and compiling one takes longer than running it.
                    // The planner expects a text to match many rows, and would search for it on one core.
                    sql.execute("""
                            select set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true),
                                   set_config('parallel_tuple_cost', '0', true)
                            """);
                    return work.apply(sql);
                });
            } catch (DatabaseException e) {
                if (tried == TRIES || !DatabaseException.lostToRival(e)) {
                    throw e;
                }
            }
        }
    }

    static long number(Sql sql, String query, Object... parameters) {
        return sql.first(query, row -> row.getLong(1), parameters).orElse(0L);
    }
}
