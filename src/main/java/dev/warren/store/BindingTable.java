package dev.warren.store;

import dev.warren.config.QueueSettings;
import dev.warren.config.QueueSettings.Binding;
import dev.warren.config.ThisInstance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.Array;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The bindings that each instance has made. A record is obsolete when its instance has ended, and either had started
 * before this one or has been away for long. So an instance with older settings does not undo a newer one's restart.
 */
@Singleton
public class BindingTable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The obsolete records of one binding. It is {@code unused} if it has no others. */
    record Obsolete(String queue, String exchange, String pattern, Array instances, boolean unused) {}

    private final Database database;

    /** By the database's clock, which all instances share. */
    private @Nullable Instant startedAt;

    @Inject
    BindingTable(Database database) {
        this.database = database;
    }

    /**
     * Records the bindings of this instance's queues, and offers those that no instance wants to {@code unbind}.
     *
     * @param unbind takes a queue and a binding, and returns whether that is gone from the broker
     * @return whether a record was new, in which case another instance may just have removed its binding
     */
    public boolean update(List<QueueSettings> queues, BiPredicate<String, Binding> unbind) {
        return database.transaction(TIMEOUT, sql -> {
            // No instance may record a binding between the check that it is unused and its removal.
            sql.execute("select pg_advisory_xact_lock(hashtextextended('warren.binding', 0))");
            if (startedAt == null) {
                startedAt = sql.first("select now()", row -> Sql.instant(row, "now"))
                        .orElseThrow();
            }
            boolean added = record(sql, queues);
            List<Obsolete> done = obsolete(sql, queues).stream()
                    .filter(one ->
                            !one.unused() || unbind.test(one.queue(), new Binding(one.exchange(), one.pattern())))
                    .toList();
            sql.batch(
                    "delete from warren.binding where queue = ? and exchange = ? and pattern = ? and instance = any (?::uuid[])",
                    done,
                    one -> Sql.values(one.queue(), one.exchange(), one.pattern(), one.instances()));
            return added;
        });
    }

    private boolean record(Sql sql, List<QueueSettings> queues) {
        List<Map.Entry<String, Binding>> wanted = queues.stream()
                .flatMap(queue -> queue.bindings().stream().distinct().map(one -> Map.entry(queue.name(), one)))
                .toList();
        return sql.query(
                        """
                        insert into warren.binding (queue, exchange, pattern, instance, started_at)
                        select *, ?::uuid, ?::timestamptz from unnest(?::text[], ?::text[], ?::text[])
                        on conflict (queue, exchange, pattern, instance) do update set seen_at = now()
                        where binding.seen_at < now() - interval '1 min'
                        returning xmax = 0 as inserted
                        """,
                        row -> row.getBoolean("inserted"),
                        ThisInstance.ID,
                        startedAt,
                        wanted.stream().map(Map.Entry::getKey).toArray(String[]::new),
                        wanted.stream().map(one -> one.getValue().exchange()).toArray(String[]::new),
                        wanted.stream().map(one -> one.getValue().pattern()).toArray(String[]::new))
                .contains(true);
    }

    private List<Obsolete> obsolete(Sql sql, List<QueueSettings> queues) {
        return sql.query(
                """
                select queue, exchange, pattern, array_agg(instance::text) filter (where obsolete) as instances,
                    bool_and(obsolete) as unused
                from (select *, instance <> ? and (started_at < ? or seen_at < now() - interval '10 min')
                             and instance not in (select id from warren.instance where seen_at > now() - interval '5 s')
                             as obsolete
                      from warren.binding where queue = any (?)) as records
                group by queue, exchange, pattern having bool_or(obsolete)
                """,
                Rows.as(Obsolete.class),
                ThisInstance.ID,
                startedAt,
                queues.stream().map(QueueSettings::name).toArray(String[]::new));
    }
}
