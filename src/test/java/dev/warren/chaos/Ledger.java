package dev.warren.chaos;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads the outcome straight from the database, past the proxies and without asking Warren. */
record Ledger(DatabaseServers postgres) {
    /** The queues that handlers send to. A row of {@code cancel} stands for a timer that was cancelled in time. */
    static final List<String> ONWARD_QUEUES = List.of("onward", "alarm", "cancel");

    private static final String ONWARD = "queue in ('" + String.join("', '", ONWARD_QUEUES) + "')";

    private static final String APPLIED = "from effect where queue <> 'discarding' and not " + ONWARD;

    /** -1 for a body that has no number. */
    private static final String NUMBER =
            "coalesce(substring(encode(body, 'escape') from '\"(?:number|subject)\":\"?(\\d+)')::bigint, -1)";

    private static final String DEAD = "select " + NUMBER + " from warren.held where state in ('dead', 'discarded')";

    MessageAudit.Stored stored() {
        return new MessageAudit.Stored(
                numbers("select number " + APPLIED),
                // A short retention has deleted most of what was discarded.
                numbers("""
                        with kept (number) as (%s and not %s)
                        table kept union all (select number from effect where queue = 'discarding' except table kept)
                        """.formatted(DEAD, ONWARD)),
                numbers("select number from effect where " + ONWARD),
                numbers(DEAD + " and " + ONWARD),
                numbers("select number from effect where queue in ('ordered', 'discarding') order by position"),
                pairs("select number || ' ' || reply from effect where queue = 'quote'", Long::valueOf, reply -> reply),
                pairs("""
                        select number || ' ' || ceil(extract(epoch from alarm.at - timer.at) * 1000)
                        from effect as timer join effect as alarm using (number)
                        where timer.queue = 'timer' and alarm.queue = 'alarm'
                        """, Long::valueOf, millis -> Duration.ofMillis(Long.parseLong(millis))));
    }

    /** Takes the dead letter's place in its key's order: no later message may have taken effect yet. */
    void aboutToDiscard(long number) {
        postgres.database().execute("insert into effect values ('discarding', ?)", number);
    }

    /** Producers' messages that have a row. */
    long handled() {
        return postgres.database().number("select count(*) " + APPLIED);
    }

    long effects() {
        return postgres.database().number("select count(*) from effect where queue <> 'discarding'");
    }

    /** The messages from that number on that have taken effect, in the last queue on their way. */
    List<Long> arrived(long from) {
        return numbers("select number from effect where number >= " + from
                + " and queue not in ('outbox', 'channel', 'timer')");
    }

    /** Held messages that are still on their way, and dead letters that the operator has yet to deal with. */
    long waiting() {
        return postgres.database().number("""
                select count(*) from warren.held
                where state in ('scheduled', 'retrying', 'sent', 'parked') or (state = 'dead' and not %s)
                """.formatted(ONWARD));
    }

    /** The held messages that are on their way, counted by queue, state and why they could not be sent. */
    List<Object> pending() {
        return postgres.database().column("""
                select concat_ws(' ', count(*), queue, state, send_error) from warren.held
                where state in ('scheduled', 'retrying', 'sent', 'parked') group by queue, state, send_error
                """);
    }

    /** Failed attempts that no handler asked for, counted by their error. */
    List<Object> strayAttempts() {
        return postgres.database().column("""
                select count(*) || ' x ' || left(error, 200) from warren.attempt
                where error not like '%meant to fail%' group by left(error, 200) order by count(*) desc
                """);
    }

    /** The bytes of each of Warren's tables and indexes. */
    Map<String, Long> sizes() {
        return pairs("""
                select relname || ' ' || pg_table_size(oid) from pg_class
                where relnamespace = 'warren'::regnamespace and relkind in ('r', 'i')
                """, name -> name, Long::valueOf);
    }

    private List<Long> numbers(String sql) {
        return postgres.database().column(sql).stream().map(Long.class::cast).toList();
    }

    /** Each row is a key, a space and a value. */
    private <K, V> Map<K, V> pairs(String sql, Function<String, K> key, Function<String, V> value) {
        return postgres.database().column(sql).stream()
                .map(row -> row.toString().split(" ", 2))
                .collect(toMap(row -> key.apply(row[0]), row -> value.apply(row[1]), (first, second) -> first));
    }
}
