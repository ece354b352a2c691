package dev.warren.console;

import dev.warren.operations.BulkJobs;
import dev.warren.operations.DeadLetterExport;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.Parameters;
import dev.warren.operations.Triage;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** Exporting and erasing dead letters, setting their queue, and notes on their causes. */
@Path("/")
@Singleton
public class TriagePages {
    private final PageContext context;
    private final Triage triage;
    private final DeadLetterExport export;
    private final DeadLetters deadLetters;
    private final BulkJobs jobs;

    @Inject
    public TriagePages(
            PageContext context, Triage triage, DeadLetterExport export, DeadLetters deadLetters, BulkJobs jobs) {
        this.context = context;
        this.triage = triage;
        this.export = export;
        this.deadLetters = deadLetters;
        this.jobs = jobs;
    }

    @GET
    @Path("export")
    @Accepts({Parameters.FILTER, "discarded"})
    public Response export() {
        return export.download(context.caller(), context.parameters());
    }

    @GET
    @Path("note")
    @Accepts(Parameters.FILTER)
    public Response noteForm() {
        String group = context.required("group");
        DeadLetterGroup cause = triage.cause(context.caller(), group).orElseThrow(() -> Triage.noSuchCause(group));
        context.setQueue(cause.queue());
        return context.render(
                "note", Map.of("cause", cause, "filter", context.parameters().filter()));
    }

    @POST
    @Path("note")
    @Accepts({Parameters.FILTER, "note"})
    public Response saveNote() {
        Parameters given = context.parameters().withoutBlanks();
        String list = Link.with("/dead-letters", given.filter().given());
        DeadLetterGroup cause = triage.note(context.caller(), context.required("group"), given);
        return context.redirect(list, cause.note() == null ? "The cause has no note now." : "The note is saved.");
    }

    @POST
    @Path("dead-letter/origin")
    @Accepts({"id", "queue", "wholeCause"})
    public Response setOrigin() {
        DeadLetter letter = triage.setOrigin(context.caller(), context.required("id"), context.parameters());
        return context.redirect(Link.deadLetter(letter.id()), "A replay now goes to " + letter.queue() + ".");
    }

    @GET
    @Path("dead-letter/erase")
    @Accepts("id")
    public Response confirmErase() {
        String id = context.required("id");
        DeadLetter letter = deadLetters.details(context.caller(), id).letter();
        context.setQueue(letter.queue());
        return context.render(
                "erase",
                Map.of(
                        "letter",
                        letter,
                        "parked",
                        jobs.parkedBehind(context.caller(), Parameters.NONE.with("ids", id))));
    }

    @POST
    @Path("dead-letter/erase")
    @Accepts("id")
    public Response erase() {
        DeadLetter erased = triage.erase(context.caller(), context.required("id"));
        return context.redirect(Link.to("/dead-letters", "queue", erased.queue()), "Erased for good.");
    }
}
