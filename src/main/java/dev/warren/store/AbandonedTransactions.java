package dev.warren.store;

import dev.warren.config.ThisInstance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.UUID;

/**
 * Ends the transactions of instances that have stopped reporting. PostgreSQL hears nothing of one that is frozen or whose
 * host has vanished, and would keep its claims from the others for a whole time-out.
 */
@Singleton
public class AbandonedTransactions {
    private final Database database;

    @Inject
    AbandonedTransactions(Database database) {
        this.database = database;
    }

    public void end() {
        database.transaction(sql -> end(sql, Leases.INSTANCE_TIMEOUT));
    }

    /** A transaction must itself be that old, since every instance looks gone after an outage. Returns how many ended. */
    static int end(Sql sql, Duration silence) {
        String[] tags = sql.query(
                        "select id from warren.instance where id <> ? and seen_at < now() - ? * interval '1 ms'",
                        row -> Integer.toString(Database.instanceTag(row.getObject(1, UUID.class))),
                        ThisInstance.ID,
                        silence.toMillis())
                .toArray(String[]::new);
        if (tags.length == 0) {
            return 0;
        }
        return sql.query("""
                select pg_terminate_backend(pid) from pg_stat_activity
                where datname = current_database() and usename = session_user and xact_start < now() - ? * interval '1 ms'
                  and pid in (select pid from pg_locks
                              where locktype = 'advisory' and objsubid = 1 and classid::bigint = any (?::bigint[]))
                """, row -> row.getBoolean(1), silence.toMillis(), tags)
                .size();
    }
}
