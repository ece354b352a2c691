package dev.warren.operations;

import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How much the database holds. While it does not answer, the last counts stand in. */
@Singleton
class HeldCounts {
    record OfQueue(long scheduled, long retrying, long parked, long dead, double rate) {
        static final OfQueue NONE = new OfQueue(0, 0, 0, 0, 0);
    }

    /**
     * The counts at one moment.
     *
     * @param lagSeconds how long the relay's oldest row has been due
     * @param unsendable rows whose last sending failed
     */
    record Counts(Map<String, OfQueue> queues, double lagSeconds, long unsendable, int instances, boolean stale) {
        OfQueue of(String queue) {
            return queues.getOrDefault(queue, OfQueue.NONE);
        }
    }

    private final Transactions transactions;
    private final Glance glance;
    private volatile @Nullable Counts last;

    @Inject
    HeldCounts(Transactions transactions, Glances glances) {
        this.transactions = transactions;
        this.glance = glances.create(Duration.ofSeconds(3));
    }

    /** Empty if the database has never answered. */
    Optional<Counts> read() {
        return glance.at(() -> transactions.run(this::count))
                .or(() -> Optional.ofNullable(last)
                        .map(old ->
                                new Counts(old.queues(), old.lagSeconds(), old.unsendable(), old.instances(), true)));
    }

    private Counts count(Sql sql) {
        Map<String, OfQueue> queues = sql
                .query(
                        """
                        select queue, sum(n) filter (where state = 'scheduled'), sum(n) filter (where state in ('retrying', 'sent')),
                               sum(n) filter (where state = 'parked'), sum(n) filter (where state = 'dead'),
                               sum(n) filter (where state = 'processed') / 10.0
                        from (
                            select queue, state, count(*) as n from warren.held
                            where state in ('scheduled', 'retrying', 'sent', 'parked') group by queue, state
                            union all
                            select queue, 'dead', change from warren.dead_count
                            union all
                            select name, 'processed', sample.processed
                            from warren.queue, date_bin('5 s', now(), 'epoch') as bucket, lateral (
                                select processed from warren.queue_sample
                                where queue = name and at >= bucket - interval '10 s' and at < bucket offset 0) as sample) as parts
                        group by queue
                        """,
                        row -> Map.entry(
                                row.getString(1),
                                new OfQueue(
                                        row.getLong(2),
                                        row.getLong(3),
                                        row.getLong(4),
                                        row.getLong(5),
                                        row.getDouble(6))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        Counts counts = sql.first(
                        """
                        select greatest(0, extract(epoch from now() - least(
                                   (select min(due_at) from warren.held where send_failures = 0 and state in ('scheduled', 'retrying')),
                                   (select min(due_at) from warren.held where send_failures > 0 and state in ('scheduled', 'retrying'))))),
                               (select count(*) from warren.held where send_failures > 0 and state in ('scheduled', 'retrying')),
                               (select count(*) from warren.instance where seen_at > now() - interval '5 s')
                        """, row -> new Counts(queues, row.getDouble(1), row.getLong(2), row.getInt(3), false))
                .orElseThrow();
        last = counts;
        return counts;
    }
}
