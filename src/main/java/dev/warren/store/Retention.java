package dev.warren.store;

import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Deletes what has been kept long enough, in small transactions. Open dead letters are never touched. */
@Singleton
public class Retention {
    private static final int AT_ONCE = 5_000;

    private final Database database;
    private final Settings settings;
    private final Inbox inbox;
    private final Leases leases;

    @Inject
    Retention(Database database, Settings settings, Inbox inbox, Leases leases) {
        this.database = database;
        this.settings = settings;
        this.inbox = inbox;
        this.leases = leases;
    }

    /** Deletes one portion of each kind, and returns whether there may be more. */
    public boolean purgeSome() {
        Duration jobAge = Collections.max(List.of(settings.discardedRetention(), Duration.ofDays(1)));
        List<Integer> deleted = List.of(
                database.transaction(sql -> HeldStatus.purgeClosed(sql, settings.inboxRetention())),
                database.transaction(sql -> HeldDeadLetters.purgeDiscarded(sql, settings.discardedRetention())),
                database.transaction(sql -> inbox.purge(settings.inboxRetention(), AT_ONCE)),
                database.transaction(leases::purge),
                database.transaction(SubmissionTable::purge),
                database.transaction(JobTable::purgeSelections),
                database.transaction(sql -> JobTable.purge(sql, jobAge)),
                database.transaction(QueueTable::purge));
        return Collections.max(deleted) >= AT_ONCE;
    }

    /** Keeps the count tables small. Returns false, and does nothing, while another instance is doing so. */
    public boolean compactCounts() {
        return database.transaction(sql -> {
            boolean locked = sql.first(
                            "select pg_try_advisory_xact_lock(hashtextextended('warren.dead_count', 0))",
                            row -> row.getBoolean(1))
                    .orElseThrow();
            if (locked) {
                HeldDeadLetters.compactCounts(sql);
                JobTable.compactCounts(sql);
            }
            return locked;
        });
    }

    /** Deletes one portion. The {@code %s} in the condition stands for the time that lies {@code age} back. */
    static int delete(Sql sql, String table, String condition, Duration age) {
        return sql.execute(
                """
                delete from %1$s where ctid = any (array(select ctid from %1$s where %2$s limit ? for update skip locked))
                """.formatted(table, condition.formatted("now() - ? * interval '1 ms'")), age.toMillis(), AT_ONCE);
    }
}
