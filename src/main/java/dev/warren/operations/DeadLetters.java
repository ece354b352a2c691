package dev.warren.operations;

import dev.warren.config.Times;
import dev.warren.store.FailedAttempt;
import dev.warren.store.HeldState;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** Finds and reads dead letters. {@link DeadLetterActions} changes them. */
@Singleton
public class DeadLetters {
    static final String WHAT = "dead letter";

    private record Found(UUID id, long total) {}

    private record Counted(DeadLetterGroup group, long groups) {}

    private final Transactions transactions;

    @Inject
    DeadLetters(Transactions transactions) {
        this.transactions = transactions;
    }

    /** The open ones, newest first. */
    public Page<DeadLetter> open(Filter filter, Paging paging) {
        return list(HeldState.DEAD, filter, paging);
    }

    /** Those that can still be restored, newest first. */
    public Page<DeadLetter> discarded(Filter filter, Paging paging) {
        return list(HeldState.DISCARDED, filter, paging);
    }

    /** The largest first. The page's total counts groups. */
    public Page<DeadLetterGroup> groups(Filter filter, Paging paging) {
        Where rows = filter.byCauseAlone() ? filter.causes() : filter.rows(HeldState.DEAD);
        String counts = filter.byCauseAlone() ? """
                select cause_group, sum(change)::bigint as count, null::timestamptz as first_at, null::timestamptz as last_at
                from warren.dead_count where %s group by cause_group having sum(change) > 0""" : """
                select cause_group, count(*), min(died_at) as first_at, max(died_at) as last_at
                from warren.held where %s group by cause_group""";
        Where after = paging.after(
                        2,
                        last -> Where.of(
                                "(count, cause_group) < (?, ?)",
                                Long.valueOf(last.get(0)),
                                HexFormat.fromHexDigitsToLong(last.get(1))))
                .orElse(Where.of("true"));
        List<Counted> found = transactions.run(
                filter,
                sql -> sql.query(
                        """
                select * from (
                    select * from (select *, count(*) over () as groups from (%s) as counts) as counted
                    where %s order by count desc, cause_group desc limit ?) as page,
                lateral (
                    select queue, reason, error, died_at as latest from warren.held
                    where state = 'dead' and cause_group = page.cause_group and died_at <= coalesce(last_at, 'infinity')
                    order by died_at desc limit 1) as latest,
                lateral (
                    select died_at as earliest from warren.held
                    where state = 'dead' and cause_group = page.cause_group and died_at >= coalesce(first_at, '-infinity')
                    order by died_at limit 1) as earliest
                order by count desc, cause_group desc
                """.formatted(counts.formatted(rows.text()), after.text()),
                        row -> new Counted(group(row), row.getLong("groups")),
                        rows.and(after).with(paging.rows())));
        return paging.page(
                found.stream().map(Counted::group).toList(),
                found.isEmpty() ? 0 : found.get(0).groups(),
                group -> group.count() + " " + group.group());
    }

    /** Also after a replay or a discard, for as long as the row is kept. */
    public DeadLetterDetails one(String id) {
        UUID row = Parameters.id(id, WHAT);
        return transactions.run(sql -> {
            List<Attempt> attempts = Attempt.of(sql, row, true);
            return sql.first("""
                            select %s, octet_length(edited_body)::bigint as edited_size, order_key, exchange, routing_key, properties
                            from warren.held where id = ? and died_at is not null
                            """.formatted(DeadLetter.COLUMNS), found -> DeadLetterDetails.read(found, attempts), row)
                    .orElseThrow(() -> Parameters.missing(WHAT, id));
        });
    }

    /** At most so many bytes from the start of the body as it was received or, if {@code edited}, of its edit. */
    public byte[] body(String id, boolean edited, int most) {
        UUID row = Parameters.id(id, WHAT);
        return transactions.run(sql -> sql.first(
                        """
                        select substring(%1$s for ?) from warren.held where id = ? and died_at is not null and %1$s is not null
                        """.formatted(edited ? "edited_body" : "body"),
                        found -> found.getBytes(1),
                        Math.min(most, 1 << 30),
                        row)
                .orElseThrow(() -> Parameters.missing(edited ? "edited " + WHAT : WHAT, id)));
    }

    private Page<DeadLetter> list(HeldState state, Filter filter, Paging paging) {
        Where rows = filter.rows(state);
        Where after = paging.after(
                        2,
                        last -> Where.of(
                                "(died_at, id) < (?, ?)",
                                Times.parse(last.get(0)).orElseThrow(),
                                UUID.fromString(last.get(1))))
                .orElse(Where.of("true"));
        // The bodies are searched once, for both the page and the total.
        String materialized = filter.text() == null ? "not materialized" : "materialized";
        boolean summed = state == HeldState.DEAD && filter.byCauseAlone();
        Where total = summed
                ? new Where(
                        "select sum(change) from warren.dead_count where "
                                + filter.causes().text(),
                        filter.causes().values())
                : Where.of("select count(*) from matched");
        return transactions.run(filter, sql -> {
            List<Found> found = sql.query(
                    """
                    with matched as %s (select id, died_at from warren.held where %s)
                    select id, total from (%s) as counted (total)
                    left join (select id from matched where %s order by died_at desc, id desc limit ?) as page on true
                    """.formatted(materialized, rows.text(), total.text(), after.text()),
                    row -> new Found(row.getObject(1, UUID.class), row.getLong(2)),
                    rows.and(total).and(after).with(paging.rows()));
            List<DeadLetter> letters = sql.query(
                    "select " + DeadLetter.COLUMNS
                            + " from warren.held where id = any (?::uuid[]) order by died_at desc, id desc",
                    DeadLetter::read,
                    (Object) found.stream()
                            .map(Found::id)
                            .filter(Objects::nonNull)
                            .toArray(UUID[]::new));
            return paging.page(letters, found.get(0).total(), letter -> letter.diedAt() + " " + letter.id());
        });
    }

    private static DeadLetterGroup group(ResultSet row) throws SQLException {
        return new DeadLetterGroup(
                DeadLetter.group(row),
                row.getString("queue"),
                DeadLetter.reason(row),
                FailedAttempt.cause(row.getString("error")),
                row.getString("error"),
                row.getLong("count"),
                Sql.instant(row, "earliest"),
                Sql.instant(row, "latest"));
    }
}
