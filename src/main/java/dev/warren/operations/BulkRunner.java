package dev.warren.operations;

import dev.warren.broker.ConfirmingSender;
import dev.warren.publish.Relay;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Works off the bulk jobs of all instances. A portion and the job's place commit together, so a crash repeats nothing. */
@Singleton
public class BulkRunner {
    /** Each may take a key's advisory lock, and the server has room for only some thousands. */
    private static final int PORTION = 500;
    /** A replay waits while the relay is this far behind, so that the outbox is not stuck behind it. */
    private static final int RELAY_BACKLOG = 2_000;

    private static final Duration IDLE = Duration.ofSeconds(1);
    private static final Duration BUSY = Duration.ofMillis(100);

    /** {@code allowed} is how many its rate lets through now. */
    private record Turn(Move move, long done, int allowed) {}

    private final Transactions transactions;
    private final DatabaseHealth database;
    private final ConfirmingSender sender;
    private final Relay relay;
    private final Semaphore wakes = new Semaphore(0);

    @Inject
    BulkRunner(Transactions transactions, DatabaseHealth database, ConfirmingSender sender, Relay relay) {
        this.transactions = transactions;
        this.database = database;
        this.sender = sender;
        this.relay = relay;
    }

    /** Moves a portion of each job that is due, or waits a second at most for one. */
    public void step() throws InterruptedException {
        List<UUID> running = !database.isUp()
                ? List.of()
                : transactions.run(sql -> sql.query(
                        "select id from warren.job where state = 'RUNNING' order by id",
                        row -> row.getObject(1, UUID.class)));
        boolean hurry = false;
        for (UUID job : running) {
            int taken = transactions.run(sql -> advance(sql, job));
            if (taken > 0) {
                relay.nudge();
            }
            hurry |= taken == PORTION;
        }
        if (!hurry && wakes.tryAcquire((running.isEmpty() ? IDLE : BUSY).toMillis(), TimeUnit.MILLISECONDS)) {
            wakes.drainPermits();
        }
    }

    /** Ends the wait in {@link #step}, and the relay's. */
    public void wake() {
        relay.nudge();
        wakes.release();
    }

    /** Gives how many of the job's dead letters it took. Time lost to an outage is not made up, past half a second. */
    int advance(Sql sql, UUID job) {
        Turn turn = sql.first(
                        """
                        select kind, sent + skipped,
                               least(?, floor(rate * least(0.5, extract(epoch from now() - next_at))) + 1)
                        from warren.job where id = ? and state = 'RUNNING' and next_at <= now() for update skip locked
                        """,
                        row -> new Turn(Move.valueOf(row.getString(1)), row.getLong(2), row.getInt(3)),
                        PORTION,
                        job)
                .orElse(null);
        if (turn == null || (turn.move() == Move.REPLAY && !relayKeepsUp(sql))) {
            return 0;
        }
        Map<UUID, Integer> generations = sql
                .query(
                        """
                        delete from warren.job_item where job_id = ? and place > ? and place <= ? returning held_id, generation
                        """,
                        row -> Map.entry(row.getObject(1, UUID.class), row.getInt(2)),
                        job,
                        turn.done(),
                        turn.done() + turn.allowed())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        int taken = generations.size();
        int moved = turn.move().apply(sql, generations, job);
        sql.execute("""
                update warren.job
                set sent = sent + ?, skipped = skipped + ?,
                    next_at = greatest(next_at, now() - interval '0.5 s') + make_interval(secs => coalesce(? / rate, 0))
                where id = ?
                """, moved, taken - moved, taken, job);
        sql.execute(
                "update warren.job set state = 'DONE', ended_at = now() where id = ? and sent + skipped = total", job);
        return taken;
    }

    /**
     * What piled up while the broker was away would all be sent at once, whatever the rate. Rows that their destination
     * refuses do not count, as they hold up no others.
     */
    private boolean relayKeepsUp(Sql sql) {
        return sender.trouble().isEmpty() && Transactions.number(sql, """
                        select count(*) from (
                            select from warren.held where state in ('scheduled', 'retrying') and due_at <= now()
                            and send_failures = 0 order by due_at limit ?) as due
                        """, RELAY_BACKLOG) < RELAY_BACKLOG;
    }
}
