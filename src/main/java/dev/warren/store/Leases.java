package dev.warren.store;

import dev.warren.config.Capacity;
import dev.warren.config.Settings;
import dev.warren.config.ThisInstance;
import dev.warren.message.Ids;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** The table {@code warren.lease}: the ids for which a mail or a webhook call is under way, outside any transaction. */
@Singleton
public class Leases {
    /** An instance reports every second. */
    static final Duration INSTANCE_TIMEOUT = Duration.ofSeconds(10);

    private final Database database;
    private final DatabaseHealth health;
    private final Semaphore connections;

    @Inject
    Leases(Database database, DatabaseHealth health, Settings settings) {
        this.database = database;
        this.health = health;
        this.connections = new Semaphore(Capacity.of(settings.keys()).leaseConnections(), true);
    }

    /** A transaction before or after a call. However many calls are under way, few connections serve them. */
    public <T> TransactionResult<T> transaction(Function<Sql, T> work) {
        connections.acquireUninterruptibly();
        try {
            return database.tryTransaction(work);
        } finally {
            connections.release();
        }
    }

    /**
     * Takes the lease, unless another owner has it and may still record its call. The caller has claimed the id.
     *
     * @param owner the same for one delivery's every try
     */
    public boolean take(Sql sql, String queue, String id, String owner, Duration duration) {
        // After an outage of the database every instance looks gone, and every owner needs a moment to record.
        boolean mayTakeOver = health.changedAt().plus(INSTANCE_TIMEOUT).isBefore(Instant.now());
        return 1
                == sql.execute(
                        """
                        insert into warren.lease values (?, ?, ?, ?, now() + ? * interval '1 ms')
                        on conflict (queue, message_key) do update
                        set owner = excluded.owner, instance = excluded.instance, expires_at = excluded.expires_at
                        where lease.owner = excluded.owner or (? and (lease.expires_at < now() or not exists (
                            select from warren.instance where id = lease.instance and seen_at > now() - ? * interval '1 ms')))
                        """,
                        queue,
                        Ids.indexKey(id),
                        owner,
                        ThisInstance.ID,
                        duration.toMillis(),
                        mayTakeOver,
                        INSTANCE_TIMEOUT.toMillis());
    }

    public void release(Sql sql, String queue, String id, String owner) {
        sql.execute(
                "delete from warren.lease where queue = ? and message_key = ? and owner = ?",
                queue,
                Ids.indexKey(id),
                owner);
    }
}
