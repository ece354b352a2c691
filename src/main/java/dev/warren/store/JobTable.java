package dev.warren.store;

import dev.warren.config.Destinations;
import dev.warren.message.Ids;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.PagedQuery.SortKey;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Bulk jobs. A job lists the dead letters that match when it begins, and any instance then works through the list. */
public final class JobTable {
    private static final String SELECT = """
            select *, actor as user, rate as rate_per_second from warren.job, lateral (
                select coalesce(sum(processed), 0)::bigint as processed, coalesce(sum(failed_again), 0)::bigint as failed_again,
                       coalesce(sum(forwarded), 0)::bigint as forwarded
                from warren.job_count where job_id = job.id) as counts, lateral (
                select count(*) as retrying, min(error) as retry_error from warren.held
                where job_id = job.id and failures > 0 and state in ('retrying', 'sent')) as failing
            """;

    /** See {@link Reason#bulkReplayRefusal}. */
    private static final String LEFT_OUT = "reason in ('conflict', 'unknown-origin')";

    /**
     * Which dead letters a job is to cover, and how fast.
     *
     * @param picked if it has any ids, only the matches among those
     * @param selection if set, only what {@link #select} found, and has not changed since
     * @param limit only so many, the oldest
     * @param ratePerSecond null for as fast as the relay sends
     */
    public record BulkRequest(
            DeadLetterAction action,
            DeadLetterFilter filter,
            List<UUID> picked,
            @Nullable UUID selection,
            long limit,
            @Nullable Double ratePerSecond) {
        private Where rows() {
            if (selection != null) {
                return Where.of(
                                "(id, generation) in (select unnest(held_ids), unnest(generations) from warren.selection where id = ?)",
                                selection)
                        .and("state = ?", action.from().word())
                        .and(Where.queueIn("queue", filter.allowed()));
            }
            return action == DeadLetterAction.REPLAY ? matching().and(Where.of("not " + LEFT_OUT)) : matching();
        }

        private Where matching() {
            return filter.rows(action.from())
                    .and("id = any (?::uuid[])", picked.isEmpty() ? null : picked.toArray(UUID[]::new));
        }
    }

    /**
     * A bulk replay, discard or restore, and how far it is.
     *
     * @param id null for a dry run
     * @param total the dead letters that it covers
     * @param conflicts those that matched but are left out: conflicts, and those of unknown origin
     * @param sent those that it has replayed, discarded or restored so far
     * @param skipped those that someone else had dealt with by their turn
     * @param processed replayed ones that were handled, or that reached a queue which Warren does not consume
     * @param forwarded replayed ones of another application that have not come back; their outcome is not known
     * @param failedAgain replayed ones that became dead letters again
     * @param retrying replayed ones that have failed again, and have retries left
     * @param retryError the last error of one of those
     * @param endedAt when it sent its last, or was cancelled
     */
    public record BulkJob(
            @Nullable UUID id,
            DeadLetterAction kind,
            JobState state,
            String user,
            Map<String, String> filter,
            @Nullable Double ratePerSecond,
            long total,
            long conflicts,
            long sent,
            long skipped,
            long processed,
            long forwarded,
            long failedAgain,
            long retrying,
            @Nullable String retryError,
            Instant createdAt,
            @Nullable Instant endedAt) {}

    public enum JobState {
        DRY_RUN,
        RUNNING,
        /** All are sent. Some may not have been handled yet. */
        DONE,
        CANCELLED
    }

    /** {@code allowed} is how many items the job's rate lets through now. */
    record Progress(DeadLetterAction kind, long done, int allowed) {}

    private JobTable() {}

    /** Counts what a job would cover, and stores nothing. */
    public static BulkJob dryRun(Sql sql, String user, BulkRequest request) {
        long total = Math.min(
                request.limit(), Rows.number(sql, request.rows().in("select count(*) from warren.held where %s")));
        return new BulkJob(
                null,
                request.action(),
                JobState.DRY_RUN,
                user,
                request.filter().given(),
                request.ratePerSecond(),
                total,
                sum(conflicts(sql, request)),
                0,
                0,
                0,
                0,
                0,
                0,
                null,
                Instant.now(),
                null);
    }

    /** Stores which dead letters a job would cover now, for {@link BulkRequest#selection}. */
    public static UUID select(Sql sql, BulkRequest request) {
        UUID id = Ids.next();
        sql.execute("""
                with matched as (select id, generation from warren.held where %s order by died_at, id limit ?)
                insert into warren.selection (id, held_ids, generations) select ?, array_agg(id), array_agg(generation) from matched
                """.formatted(request.rows().text()), request.rows().with(request.limit(), id));
        return id;
    }

    /** How many messages are parked behind the dead letters that a job would cover. */
    public static long parkedBehind(Sql sql, BulkRequest request) {
        return Rows.number(sql, request.rows().in("""
                select count(*) from warren.held
                where state = 'parked' and (queue, order_key) in (select queue, order_key from warren.held where %s)"""));
    }

    public static UUID create(Sql sql, String user, BulkRequest request) {
        return create(sql, user, request, request.rows());
    }

    /** For the dead letters that an earlier job discarded. */
    public static UUID createRestore(Sql sql, String user, DeadLetterFilter filter, UUID discard) {
        BulkRequest request = new BulkRequest(DeadLetterAction.RESTORE, filter, List.of(), null, Long.MAX_VALUE, null);
        return create(sql, user, request, Where.of("state = 'discarded' and job_id = ?", discard));
    }

    private static UUID create(Sql sql, String user, BulkRequest request, Where rows) {
        UUID id = Ids.next();
        int total = sql.execute("""
                with matched as (select id, generation, died_at from warren.held where %s order by died_at, id limit ?)
                insert into warren.job_item select ?, row_number() over (order by died_at, id), id, generation from matched
                """.formatted(rows.text()), rows.with(request.limit(), id));
        Map<String, String> given = request.filter().given();
        if (!request.picked().isEmpty()) {
            given.put("job", id.toString()); // or the stored filter would also match what was not picked
        }
        String filter = Rows.toJson(given);
        Map<String, Long> conflicts = conflicts(sql, request);
        sql.execute("""
                insert into warren.job (id, kind, actor, filter, rate, total, conflicts) values (?, ?, ?, ?, ?::float8, ?, ?)
                """, id, request.action().name(), user, filter, request.ratePerSecond(), total, sum(conflicts));
        recordQueues(sql, id, request.filter(), conflicts.keySet());
        String detail = total + (request.picked().isEmpty() ? " matching " + filter : " picked: " + request.picked());
        AuditTable.add(
                sql, user, "bulk-" + request.action().word(), request.filter().queue(), id, detail + causes(sql, id));
        return id;
    }

    private static void recordQueues(Sql sql, UUID job, DeadLetterFilter filter, Set<String> withConflicts) {
        Set<String> queues = new HashSet<>(withConflicts);
        queues.addAll(sql.query(
                "select distinct queue from warren.held where id in (select held_id from warren.job_item where job_id = ?)",
                row -> row.getString(1),
                job));
        if (queues.isEmpty()) {
            queues.addAll(filter.queue() == null ? filter.allowed().queues() : List.of(filter.queue()));
        }
        sql.execute("insert into warren.job_queue select ?, unnest(?::text[])", job, queues.toArray(String[]::new));
    }

    /** The column is the id of a job whose queues are all allowed. Its counts and its filter tell of each of them. */
    static Where wholeJobIn(String column, Destinations allowed) {
        return allowed.hasAllQueues()
                ? Where.of("true")
                : Where.queueIn("queue", allowed)
                        .in(column + " in (select job_id from warren.job_queue group by 1 having bool_and(%s))");
    }

    /** The largest causes among a new job's items, in words, as a group's id means nothing once it is empty. */
    private static String causes(Sql sql, UUID job) {
        return String.join(
                "",
                sql.query(
                        """
                select count(*), queue, min(error) from warren.held
                where id in (select held_id from warren.job_item where job_id = ?)
                group by queue, cause_group order by 1 desc limit 5
                """,
                        row -> "; " + row.getLong(1) + " in " + row.getString(2) + ": "
                                + ErrorGrouping.of(row.getString(3)),
                        job));
    }

    /** By queue. */
    private static Map<String, Long> conflicts(Sql sql, BulkRequest request) {
        Where query = request.matching()
                .in("select queue, count(*) from warren.held where %s and " + LEFT_OUT + " group by 1");
        return request.action() == DeadLetterAction.REPLAY
                ? Rows.byName(sql, query.text(), row -> row.getLong(2), query.with())
                : Map.of();
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Whether anything that the job discarded is still discarded. */
    public static boolean canUndo(Sql sql, UUID discard) {
        return Rows.number(
                        sql,
                        Where.of("select 1 from warren.held where state = 'discarded' and job_id = ? limit 1", discard))
                > 0;
    }

    public static Optional<BulkJob> find(Sql sql, Destinations allowed, UUID id) {
        Where job = wholeJobIn("id", allowed).and("id = ?", id);
        return sql.first(SELECT + "where " + job.text(), Rows.as(BulkJob.class), job.with());
    }

    /** Newest first. */
    public static Page<BulkJob> list(Sql sql, Destinations allowed, Set<DeadLetterAction> kinds, Page.Request page) {
        Object names = kinds.stream().map(DeadLetterAction::name).toArray(String[]::new);
        return PagedQuery.of(
                        Where.of("select id from warren.job where kind = any (?)", names)
                                .and(wholeJobIn("id", allowed)),
                        "desc",
                        SortKey.uuid("id"))
                .read(sql, page, SELECT + "where id = page.id", Rows.as(BulkJob.class));
    }

    public static List<UUID> running(Sql sql) {
        return sql.query(
                "select id from warren.job where state = 'RUNNING' order by id", row -> row.getObject(1, UUID.class));
    }

    /** Waits for an instance that is advancing the job, and returns whether it was still running. */
    public static boolean cancel(Sql sql, UUID id) {
        boolean running = sql.execute(
                        "update warren.job set state = 'CANCELLED', ended_at = now() where id = ? and state = 'RUNNING'",
                        id)
                > 0;
        sql.execute("delete from warren.job_item where job_id = ?", id);
        return running;
    }

    /**
     * Applies the job's action to its next items, and returns how many it took. They commit with the job's position, so
     * a crash repeats nothing. Time lost to an outage is not made up, past half a second.
     */
    public static int advance(Sql sql, UUID job, int most, BooleanSupplier mayReplay) {
        Progress progress = sql.first("""
                select kind, sent + skipped as done,
                       least(?, floor(rate * least(0.5, extract(epoch from now() - next_at))) + 1)::int as allowed
                from warren.job where id = ? and state = 'RUNNING' and next_at <= now() for update skip locked
                """, Rows.as(Progress.class), most, job).orElse(null);
        if (progress == null || (progress.kind() == DeadLetterAction.REPLAY && !mayReplay.getAsBoolean())) {
            return 0;
        }
        Where items = Where.of(
                "job_id = ? and place > ? and place <= ?", job, progress.done(), progress.done() + progress.allowed());
        int changed = HeldDeadLetters.apply(
                sql,
                progress.kind(),
                items.in("(id, generation) in (select held_id, generation from warren.job_item where %s)"),
                job);
        Where changedRows =
                items.in("id in (select held_id from warren.job_item where %s)").and("job_id = ?", job);
        sql.execute(
                "insert into warren.job_letter select id, job_id from warren.held where " + changedRows.text(),
                changedRows.with());
        int taken = sql.execute("delete from warren.job_item where " + items.text(), items.with());
        sql.execute("""
                update warren.job
                set sent = sent + ?, skipped = skipped + ?,
                    next_at = greatest(next_at, now() - interval '0.5 s') + make_interval(secs => coalesce(? / rate, 0))
                where id = ?
                """, changed, taken - changed, taken, job);
        sql.execute(
                "update warren.job set state = 'DONE', ended_at = now() where id = ? and sent + skipped = total", job);
        return taken;
    }

    /** Adds up the rows that the trigger appends. */
    static void compactCounts(Sql sql) {
        sql.execute("""
                with taken as (
                    delete from warren.job_count
                    where job_id in (select job_id from warren.job_count group by 1 having count(*) > 1)
                    returning *)
                insert into warren.job_count select job_id, sum(processed), sum(failed_again), sum(forwarded) from taken group by 1
                """);
        sql.execute("delete from warren.job_count where not exists (select from warren.job where id = job_id)");
    }
}
