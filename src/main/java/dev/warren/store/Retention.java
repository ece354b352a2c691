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

    @Inject
    Retention(Database database, Settings settings, Inbox inbox) {
        this.database = database;
        this.settings = settings;
        this.inbox = inbox;
    }

    /** Deletes one portion of each kind, and returns whether there may be more. */
    public boolean purgeSome() {
        Duration jobAge = Collections.max(List.of(settings.discardedRetention(), Duration.ofDays(1)));
        List<Integer> deleted = List.of(
                // A closed row is kept only so that its id can be looked up.
                delete(
                        "warren.held",
                        "state in ('processed', 'forwarded') and changed_at < %s",
                        settings.inboxRetention()),
                delete("warren.held", "state = 'discarded' and changed_at < %s", settings.discardedRetention()),
                database.transaction(sql -> inbox.purge(settings.inboxRetention(), AT_ONCE)),
                delete("warren.submission", "created_at < %s", SubmissionTable.FORM_LIFETIME),
                delete("warren.selection", "created_at < %s", SubmissionTable.FORM_LIFETIME),
                // Those of crashed instances whose messages never came back.
                delete("warren.lease", "expires_at < %s", Duration.ofDays(1)),
                delete("warren.job", "ended_at < %s", jobAge),
                delete("warren.queue_sample", "at < %s", Duration.ofDays(1)),
                delete("warren.instance", "seen_at < %s", Duration.ofHours(1)));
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
                HeldStatus.compactCounts(sql);
                JobTable.compactCounts(sql);
            }
            return locked;
        });
    }

    /** Deletes one portion. The {@code %s} in the condition stands for the time that lies {@code age} back. */
    private int delete(String table, String condition, Duration age) {
        String statement = """
                delete from %1$s where ctid = any (array(select ctid from %1$s where %2$s limit ? for update skip locked))
                """.formatted(table, condition.formatted("now() - ? * interval '1 ms'"));
        return database.transaction(sql -> sql.execute(statement, age.toMillis(), AT_ONCE));
    }
}
