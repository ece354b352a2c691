package dev.warren.operations;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.message.Ids;
import dev.warren.message.JsonText;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.json.JsonObjectBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** Starts, shows and cancels bulk actions. A job notes the dead letters that match, and any instance then works it off. */
@Singleton
public class BulkJobs {
    private static final String WHAT = "bulk job";

    private final Transactions transactions;
    private final BulkRunner runner;

    @Inject
    BulkJobs(Transactions transactions, BulkRunner runner) {
        this.transactions = transactions;
        this.runner = runner;
    }

    public BulkJob replay(String user, BulkRequest request) {
        return start(user, Move.REPLAY, request, List.of());
    }

    public BulkJob discard(String user, BulkRequest request) {
        return start(user, Move.DISCARD, request, List.of());
    }

    /** Stops a bulk discard if it still runs, and starts a job that restores what it has discarded. */
    public BulkJob undo(String user, String discardId) {
        return begin(Filter.ALL, sql -> {
            BulkJob discard = lock(sql, discardId);
            if (discard.kind() != Move.DISCARD) {
                throw Parameters.missing("bulk discard", discardId);
            }
            UUID id = requireNonNull(discard.id());
            stop(sql, id);
            Where rows = Where.of("state = 'discarded' and job_id = ?", id);
            BulkJob job = create(
                    sql,
                    user,
                    Move.RESTORE,
                    new BulkRequest(Filter.parse(discard.filter()), null, null, false),
                    rows,
                    0,
                    List.of());
            if (job.total() == 0 && discard.state() != BulkJob.State.RUNNING) {
                throw new OperationException.NotOpen("Nothing that this job discarded is still there to restore.");
            }
            return job;
        });
    }

    /** What it has sent stays sent. */
    public BulkJob cancel(String user, String id) {
        return transactions.run(sql -> {
            BulkJob job = lock(sql, id);
            UUID found = requireNonNull(job.id());
            if (!stop(sql, found)) {
                throw new OperationException.NotOpen("The job has ended already.");
            }
            Audit.record(
                    sql,
                    user,
                    "cancel-bulk-" + job.kind().word(),
                    job.filter().get("queue"),
                    found,
                    "after " + job.sent() + " of " + job.total());
            return read(sql, found);
        });
    }

    public BulkJob one(String id) {
        return transactions.run(sql -> read(sql, Parameters.id(id, WHAT)));
    }

    /** Newest first. */
    public Page<BulkJob> recent(Set<Move> kinds, Paging paging) {
        Where all = Where.of(
                "kind = any (?)", (Object) kinds.stream().map(Move::name).toArray(String[]::new));
        Where page = all.and(
                "id < ?", paging.after(1, last -> UUID.fromString(last.get(0))).orElse(null));
        return transactions.run(sql -> paging.page(
                sql.query(
                        BulkJob.SELECT + "where " + page.text() + " order by id desc limit ?",
                        BulkJob::read,
                        page.with(paging.rows())),
                Transactions.number(sql, "select count(*) from warren.job where " + all.text(), all.with()),
                job -> String.valueOf(job.id())));
    }

    /** If {@code picked} has any ids, the job covers only the matches among those. */
    public BulkJob start(String user, Move move, BulkRequest request, List<UUID> picked) {
        Where matching = request.filter()
                .rows(move.from())
                .and("id = any (?::uuid[])", picked.isEmpty() ? null : picked.toArray(UUID[]::new));
        Where rows = move == Move.REPLAY ? matching.and(Where.of("reason <> 'conflict'")) : matching;
        return begin(request.filter(), sql -> {
            long conflicts = move == Move.REPLAY ? count(sql, matching.and(Where.of("reason = 'conflict'"))) : 0;
            if (!request.dryRun()) {
                return create(sql, user, move, request, rows, conflicts, picked);
            }
            long total = Math.min(count(sql, rows), limit(request));
            return new BulkJob(
                    null,
                    move,
                    BulkJob.State.DRY_RUN,
                    user,
                    request.filter().given(),
                    request.ratePerSecond(),
                    total,
                    conflicts,
                    0,
                    0,
                    0,
                    0,
                    Instant.now(),
                    null);
        });
    }

    /** Takes the first step in the same transaction, so that a small job is done when the caller hears of it. */
    private BulkJob begin(Filter filter, Function<Sql, BulkJob> creation) {
        BulkJob job = transactions.run(filter, sql -> {
            BulkJob created = creation.apply(sql);
            UUID id = created.id();
            if (id == null) {
                return created;
            }
            runner.advance(sql, id);
            return read(sql, id);
        });
        runner.wake();
        return job;
    }

    private static BulkJob create(
            Sql sql, String user, Move move, BulkRequest request, Where rows, long conflicts, List<UUID> picked) {
        UUID id = Ids.next();
        int total = sql.execute("""
                with matched as (select id, generation, died_at from warren.held where %s order by died_at, id limit ?)
                insert into warren.job_item select ?, row_number() over (order by died_at, id), id, generation from matched
                """.formatted(rows.text()), rows.with(limit(request), id));
        JsonObjectBuilder given = JsonText.PROVIDER.createObjectBuilder();
        request.filter().given().forEach(given::add);
        String filter = given.build().toString();
        sql.execute("""
                insert into warren.job (id, kind, actor, filter, rate, total, conflicts) values (?, ?, ?, ?, ?::float8, ?, ?)
                """, id, move.name(), user, filter, request.ratePerSecond(), total, conflicts);
        Audit.record(
                sql,
                user,
                "bulk-" + move.word(),
                request.filter().queue(),
                id,
                total + (picked.isEmpty() ? " matching " + filter : " picked: " + picked));
        return read(sql, id);
    }

    private static long limit(BulkRequest request) {
        return requireNonNullElse(request.limit(), Long.MAX_VALUE);
    }

    private static long count(Sql sql, Where rows) {
        return Transactions.number(sql, "select count(*) from warren.held where " + rows.text(), rows.with());
    }

    private static boolean stop(Sql sql, UUID id) {
        sql.execute("delete from warren.job_item where job_id = ?", id);
        return sql.execute(
                        "update warren.job set state = 'CANCELLED', ended_at = now() where id = ? and state = 'RUNNING'",
                        id)
                > 0;
    }

    private static BulkJob lock(Sql sql, String id) {
        UUID job = Parameters.id(id, WHAT);
        sql.execute("select from warren.job where id = ? for update", job);
        return read(sql, job);
    }

    private static BulkJob read(Sql sql, UUID id) {
        return sql.first(BulkJob.SELECT + "where id = ?", BulkJob::read, id)
                .orElseThrow(() -> Parameters.missing(WHAT, id));
    }
}
