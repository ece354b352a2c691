package dev.warren.chaos;

import dev.warren.testing.TestDatabase;
import java.util.List;

/** Reads the outcome straight from the database, past the proxies and without asking Warren. */
record Ledger(TestDatabase database) {
    private static final String DISCARDING = "discarding";

    /** -1 for a body that is no message of ours. */
    private static final String NUMBER =
            "coalesce(substring(encode(body, 'escape') from '\"number\":(\\d+)')::bigint, -1)";

    private static final String DEAD = "select " + NUMBER + " from warren.held where state in ('dead', 'discarded')";

    MessageAudit.Evidence evidence() {
        return new MessageAudit.Evidence(
                numbers("select number from effect where queue not in (?, ?)", Message.ONWARD, DISCARDING),
                numbers(DEAD + " and queue <> ?", Message.ONWARD),
                numbers("select number from effect where queue = ?", Message.ONWARD),
                numbers(DEAD + " and queue = ?", Message.ONWARD),
                numbers(
                        "select number from effect where queue in (?, ?) order by position",
                        Message.ORDERED,
                        DISCARDING));
    }

    /** Takes the dead letter's place in its key's order: no later message may have taken effect yet. */
    void aboutToDiscard(long number) {
        database.execute("insert into effect values (?, ?)", DISCARDING, number);
    }

    long effects() {
        return database.number("select count(*) from effect where queue <> ?", DISCARDING);
    }

    /** How many of these have taken effect, in the last queue on their way. */
    long arrived(long from, long to) {
        return database.number(
                "select count(distinct number) from effect where number between ? and ? and queue <> ?",
                from,
                to,
                Message.OUTBOX);
    }

    /** Held messages that are still on their way, and dead letters that may hold others up. */
    long waiting() {
        return database.number("""
                select count(*) from warren.held
                where state in ('scheduled', 'retrying', 'sent', 'parked') or (state = 'dead' and queue = ?)
                """, Message.ORDERED);
    }

    /** Failed attempts that no handler asked for, counted by their error. */
    List<Object> strayAttempts() {
        return database.column("""
                select count(*) || ' x ' || left(error, 200) from warren.attempt
                where error not like '%meant to fail%' group by left(error, 200) order by count(*) desc
                """);
    }

    private List<Long> numbers(String sql, Object... parameters) {
        return database.column(sql, parameters).stream().map(Long.class::cast).toList();
    }
}
