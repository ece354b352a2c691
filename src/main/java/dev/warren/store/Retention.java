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
    private static final Duration SAMPLES = Duration.ofHours(24);
    private static final Duration SILENT_INSTANCES = Duration.ofHours(1);

    private final Database database;
    private final Settings settings;
    private final Inbox inbox;
    private final Leases leases;

    @Inject
    Retention(Database database, Settings settings, Inbox inbox, Leases leases) {
        this.inbox = inbox;
        this.leases = leases;
        this.database = database;
        this.settings = settings;
    }

    /** Deletes one portion of each kind, and tells whether there may be more. */
    public boolean purgeSome() {
        int most = Collections.max(List.of(
                purge("held", "state in ('processed', 'forwarded') and changed_at", settings.inboxRetention(), ""),
                purge("held", "state = 'discarded' and changed_at", settings.discardedRetention(), ""),
                database.transaction(sql -> inbox.purge(settings.inboxRetention(), AT_ONCE)),
                database.transaction(leases::purge),
                purge("queue_sample", "at", SAMPLES, ""),
                purge("instance", "seen_at", SILENT_INSTANCES, ""),
                purge("queue", "paused_at is null and seen_at", Duration.ofDays(7), """
                        and not exists (select from warren.held where held.queue = queue.name and held.state <> 'scheduled')""")));
        return most == AT_ONCE;
    }

    private int purge(String table, String time, Duration age, String rest) {
        return database.execute("""
                delete from warren.%1$s where ctid = any (array(
                    select ctid from warren.%1$s where %2$s < now() - ? * interval '1 ms' %3$s
                    limit ? for update skip locked))
                """.formatted(table, time, rest), age.toMillis(), AT_ONCE);
    }
}
