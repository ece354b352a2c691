package dev.warren.console;

import dev.warren.config.Settings;
import dev.warren.operations.BulkJob;
import dev.warren.operations.BulkJobs;
import dev.warren.operations.BulkRequest;
import dev.warren.operations.DeadLetter;
import dev.warren.operations.DeadLetterGroup;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.Filter;
import dev.warren.operations.Move;
import dev.warren.operations.Page;
import dev.warren.operations.Paging;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Actions on many dead letters: the question that comes first, the start, and the progress. */
@Singleton
class BulkPages implements Site.SettingsSection {
    private static final String TRIAL = "10";
    private static final String RATE = "ratePerSecond";
    private static final Duration LATELY = Duration.ofMinutes(15);
    private static final int ENDED_JOBS = 3;

    private final BulkJobs jobs;
    private final DeadLetters deadLetters;
    private final Settings settings;

    @Inject
    BulkPages(BulkJobs jobs, DeadLetters deadLetters, Settings settings) {
        this.jobs = jobs;
        this.deadLetters = deadLetters;
        this.settings = settings;
    }

    @Override
    public List<Route> routes() {
        List<Route> routes = new ArrayList<>(List.of(
                Route.show("/try", visit -> ask(visit, Move.REPLAY, true), "ids")
                        .and(Filter.NAMES),
                Route.show("/job", this::progress, "id"),
                Route.change("/job/stop", this::stop, "id"),
                Route.change("/job/undo", this::undo, "id")));
        for (Move move : Move.values()) {
            String path = "/" + move.word();
            routes.add(Route.show(path, visit -> ask(visit, move, false), "ids").and(Filter.NAMES));
            routes.add(Route.change(path, visit -> start(visit, move), "ids", "limit", RATE)
                    .and(Filter.NAMES));
        }
        return routes;
    }

    /** Those that run, and the last few that have just ended. */
    List<BulkJob> lately() {
        List<BulkJob> recent =
                jobs.recent(Set.of(Move.values()), new Paging(null, 20)).items();
        Instant since = Instant.now().minus(LATELY);
        return Stream.concat(
                        recent.stream().filter(job -> job.endedAt() == null),
                        recent.stream()
                                .filter(job ->
                                        job.endedAt() != null && job.endedAt().isAfter(since))
                                .limit(ENDED_JOBS))
                .toList();
    }

    /** The form carries the count and the newest time, so that the action covers no more than the question said. */
    private void ask(Visit visit, Move move, boolean trial) throws IOException {
        Map<String, String> fields = visit.sent(Filter.NAMES);
        Filter filter = Filter.parse(fields);
        Paging one = new Paging(null, 1);
        List<DeadLetter> newest =
                (move == Move.RESTORE ? deadLetters.discarded(filter, one) : deadLetters.open(filter, one)).items();
        if (trial) {
            fields.put("limit", TRIAL);
        } else if (!newest.isEmpty()) {
            fields.put("until", newest.get(0).diedAt().toString());
        }
        Map<String, String> dryRun = new HashMap<>(fields);
        dryRun.put("dryRun", "true");
        BulkJob plan = jobs.start(visit.user(), move, BulkRequest.parse(dryRun), visit.ids());
        fields.put("limit", Long.toString(plan.total()));
        visit.render(
                "confirm",
                Map.of(
                        "plan", plan,
                        "filter", filter,
                        "fields", fields,
                        "trial", trial,
                        "kept", settings.discardedRetention(),
                        "causes",
                                move == Move.RESTORE || !visit.ids().isEmpty()
                                        ? new Page<DeadLetterGroup>(List.of(), 0, null)
                                        : deadLetters.groups(filter, new Paging(null, 3))));
    }

    private void start(Visit visit, Move move) {
        Map<String, String> given = visit.sent(Filter.NAMES);
        given.put("limit", visit.required("limit"));
        given.putAll(visit.filledIn(List.of(RATE)));
        visit.redirect(Link.job(jobs.start(visit.user(), move, BulkRequest.parse(given), visit.ids())
                .id()));
    }

    private void progress(Visit visit) throws IOException {
        BulkJob job = jobs.one(visit.required("id"));
        long rest = job.kind() == Move.REPLAY && job.endedAt() != null
                ? deadLetters
                        .open(Filter.parse(job.filter()), new Paging(null, 1))
                        .total()
                : 0;
        visit.render("job", Map.of("progress", new Progress(job), "rest", rest, "scope", scope(job)));
    }

    /** The job's filter, with its cause in words for as long as any dead letter has that cause. */
    private Map<String, String> scope(BulkJob job) {
        Map<String, String> scope = new LinkedHashMap<>(job.filter());
        String group = scope.get("group");
        if (group != null) {
            for (DeadLetterGroup cause : deadLetters
                    .groups(Filter.parse(Map.of("group", group)), new Paging(null, 1))
                    .items()) {
                scope.remove("group");
                scope.put("queue", cause.queue());
                scope.put("cause", cause.cause());
            }
        }
        return scope;
    }

    private void stop(Visit visit) {
        visit.redirect(Link.job(jobs.cancel(visit.user(), visit.required("id")).id()));
    }

    private void undo(Visit visit) {
        visit.redirect(Link.job(jobs.undo(visit.user(), visit.required("id")).id()));
    }
}
