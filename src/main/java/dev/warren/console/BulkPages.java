package dev.warren.console;

import dev.warren.config.Settings;
import dev.warren.operations.BulkJobs;
import dev.warren.operations.Caller;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.Parameters;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.HeldState;
import dev.warren.store.JobTable.BulkJob;
import dev.warren.store.Page;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Actions on many dead letters: the confirmation, the start, and the progress. */
@Path("/")
@Singleton
public class BulkPages {
    private static final String ACTION = "{action: replay|discard|restore}";
    private static final Page.Request ONE = Page.Request.first(1);

    private final PageContext context;
    private final BulkJobs jobs;
    private final DeadLetters deadLetters;
    private final Settings settings;

    @Inject
    public BulkPages(PageContext context, BulkJobs jobs, DeadLetters deadLetters, Settings settings) {
        this.context = context;
        this.jobs = jobs;
        this.deadLetters = deadLetters;
        this.settings = settings;
    }

    @GET
    @Path("try")
    @Accepts({Parameters.FILTER, "ids"})
    public Response confirmTrial() {
        return confirmation(DeadLetterAction.REPLAY, context.parameters().with("limit", "10"), true);
    }

    @GET
    @Path(ACTION)
    @Accepts({Parameters.FILTER, "ids"})
    public Response confirm(@PathParam("action") String word) {
        return confirmation(DeadLetterAction.of(word), context.parameters(), false);
    }

    @POST
    @Path(ACTION)
    @Accepts({Parameters.FILTER, "ids", "selection", "limit", "ratePerSecond"})
    public Response start(@PathParam("action") String word) {
        context.required("limit");
        Parameters given = context.parameters()
                .with("ratePerSecond", context.text("ratePerSecond").strip());
        return show(jobs.start(context.caller(), DeadLetterAction.of(word), given));
    }

    @GET
    @Path("job")
    @Accepts("id")
    public Response progress() {
        BulkJob job = jobs.one(context.caller(), context.required("id"));
        long rest = job.kind() == DeadLetterAction.REPLAY && job.endedAt() != null
                ? deadLetters
                        .list(
                                context.caller(),
                                HeldState.DEAD,
                                Parameters.of(job.filter()).filter(),
                                ONE)
                        .total()
                : 0;
        return context.render(
                "job",
                Map.of(
                        "progress",
                        new JobProgress(job),
                        "rest",
                        rest,
                        "scope",
                        scope(job),
                        "canUndo",
                        jobs.canUndo(job),
                        "error",
                        error(job)));
    }

    @POST
    @Path("job/stop")
    @Accepts("id")
    public Response stop() {
        return show(jobs.cancel(context.caller(), context.required("id")));
    }

    @POST
    @Path("job/undo")
    @Accepts("id")
    public Response undo() {
        return show(jobs.undo(context.caller(), context.required("id")));
    }

    private Response show(BulkJob job) {
        return context.redirect(Link.job(job.id()));
    }

    /** The form names the set that was counted, so that the action covers nothing else. */
    private Response confirmation(DeadLetterAction action, Parameters asked, boolean trial) {
        Caller caller = context.mayChange() ? context.caller().asAdmin() : context.caller();
        Parameters covered = context.mayChange()
                ? asked.with("selection", jobs.select(caller, action, asked).toString())
                : asked;
        BulkJob plan = jobs.dryRun(caller, action, covered);
        DeadLetterFilter filter = context.parameters().filter();
        Page<DeadLetterGroup> causes =
                action == DeadLetterAction.RESTORE || !covered.ids().isEmpty()
                        ? new Page<>(List.of(), 0, null)
                        : deadLetters.groups(caller, filter, Page.Request.first(3));
        Parameters fields = covered.with("ids", "").with("limit", Long.toString(plan.total()));
        return context.render(
                "confirm",
                Map.of(
                        "plan",
                        plan,
                        "filter",
                        filter,
                        "fields",
                        fields.toMap(),
                        "trial",
                        trial,
                        "parked",
                        action == DeadLetterAction.DISCARD ? jobs.parkedBehind(caller, covered) : 0L,
                        "kept",
                        settings.discardedRetention(),
                        "causes",
                        causes));
    }

    /** The error of a replayed message that has failed again; empty if none has. */
    private String error(BulkJob job) {
        if (job.retryError() != null) {
            return job.retryError();
        }
        DeadLetterFilter replayed =
                Parameters.NONE.with("job", String.valueOf(job.id())).filter();
        return job.failedAgain() == 0
                ? ""
                : deadLetters.groups(context.caller(), replayed, ONE).items().stream()
                        .map(DeadLetterGroup::error)
                        .findFirst()
                        .orElse("");
    }

    /** The job's filter, with its cause in words for as long as any dead letter has that cause. */
    private Map<String, String> scope(BulkJob job) {
        Map<String, String> scope = new LinkedHashMap<>(job.filter());
        String group = scope.get("group");
        if (group != null) {
            DeadLetterFilter byGroup = Parameters.NONE.with("group", group).filter();
            for (DeadLetterGroup cause :
                    deadLetters.groups(context.caller(), byGroup, ONE).items()) {
                scope.remove("group");
                scope.put("queue", cause.queue());
                scope.put("cause", cause.cause());
            }
        }
        return scope;
    }
}
