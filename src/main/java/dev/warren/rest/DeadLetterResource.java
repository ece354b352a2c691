package dev.warren.rest;

import static dev.warren.rest.ApiFilters.caller;
import static dev.warren.rest.ApiFilters.page;
import static dev.warren.rest.ApiFilters.query;
import static dev.warren.rest.JsonResponses.ok;

import dev.warren.message.JsonText;
import dev.warren.operations.BulkJobs;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.Parameters;
import dev.warren.operations.Problem;
import dev.warren.operations.ResultJson;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import dev.warren.store.HeldState;
import dev.warren.store.JobTable.BulkJob;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Set;

/** Dead letters, singly and in bulk. The job that undoes a discard is listed among the discards. */
@Path("/")
@Singleton
public class DeadLetterResource {
    private static final int LARGEST_FILTER = 16 << 10;
    private static final List<String> BULK_MEMBERS =
            List.of((Parameters.FILTER + " limit ratePerSecond dryRun").split(" "));
    private static final Set<DeadLetterAction> REPLAYS = Set.of(DeadLetterAction.REPLAY);
    private static final Set<DeadLetterAction> DISCARDS = Set.of(DeadLetterAction.DISCARD, DeadLetterAction.RESTORE);

    private final DeadLetters letters;
    private final BulkJobs jobs;
    private final RequestBodies bodies;

    @Inject
    public DeadLetterResource(DeadLetters letters, BulkJobs jobs, RequestBodies bodies) {
        this.letters = letters;
        this.jobs = jobs;
        this.bodies = bodies;
    }

    @GET
    @Path("dead-letters")
    @Accepts({Parameters.FILTER, Parameters.PAGE, "discarded"})
    public Response list(@Context HttpServletRequest request) {
        HeldState state = query(request).flag("discarded") ? HeldState.DISCARDED : HeldState.DEAD;
        return ok(letters.list(caller(request), state, query(request).filter(), page(request)));
    }

    @GET
    @Path("dead-letter-groups")
    @Accepts({Parameters.FILTER, Parameters.PAGE})
    public Response groups(@Context HttpServletRequest request) {
        return ok(letters.groups(caller(request), query(request).filter(), page(request)));
    }

    @GET
    @Path("dead-letters/{id}")
    public Response one(@PathParam("id") String id, @Context HttpServletRequest request) {
        DeadLetterDetails details = letters.details(caller(request), id);
        return ok(ResultJson.flattened(details)
                .add(
                        "recipients",
                        JsonText.PROVIDER.createArrayBuilder(
                                letters.recipients(caller(request), id, new byte[0]).stream()
                                        .map(one -> ResultJson.members(one).build())
                                        .toList()))
                .build());
    }

    /** Never with its own content type: a browser would run a producer's page with the operator's login. */
    @GET
    @Path("dead-letters/{id}/body")
    @Accepts({"edited", "edit"})
    public Response body(@PathParam("id") String id, @Context HttpServletRequest request) {
        byte[] body = letters.body(caller(request), id, query(request));
        return Response.ok(body, MediaType.APPLICATION_OCTET_STREAM_TYPE)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + id.strip() + ".bin\"")
                .header("X-Content-Type-Options", "nosniff")
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    @POST
    @Path("dead-letters/{id}/replay")
    @Accepts("lastEdit")
    public Response replay(@PathParam("id") String id, @Context HttpServletRequest request) {
        Integer lastEdit = query(request).editNumber("lastEdit");
        return ok(bodies.readMessage(request, body -> letters.replay(caller(request), id, body, lastEdit)));
    }

    @POST
    @Path("dead-letters/{id}/discard")
    public Response discard(@PathParam("id") String id, @Context HttpServletRequest request) {
        return ok(letters.apply(caller(request), DeadLetterAction.DISCARD, id));
    }

    @POST
    @Path("dead-letters/{id}/restore")
    public Response restore(@PathParam("id") String id, @Context HttpServletRequest request) {
        return ok(letters.apply(caller(request), DeadLetterAction.RESTORE, id));
    }

    @POST
    @Path("replays")
    public Response startReplay(@Context HttpServletRequest request) {
        return start("replays", DeadLetterAction.REPLAY, request);
    }

    @GET
    @Path("replays")
    @Accepts(Parameters.PAGE)
    public Response replays(@Context HttpServletRequest request) {
        return ok(jobs.list(caller(request), REPLAYS, page(request)));
    }

    @GET
    @Path("replays/{id}")
    public Response oneReplay(@PathParam("id") String id, @Context HttpServletRequest request) {
        return ok(job(REPLAYS, id, request));
    }

    @DELETE
    @Path("replays/{id}")
    public Response cancelReplay(@PathParam("id") String id, @Context HttpServletRequest request) {
        job(REPLAYS, id, request);
        return ok(jobs.cancel(caller(request), id));
    }

    @POST
    @Path("discards")
    public Response startDiscard(@Context HttpServletRequest request) {
        return start("discards", DeadLetterAction.DISCARD, request);
    }

    @GET
    @Path("discards")
    @Accepts(Parameters.PAGE)
    public Response discards(@Context HttpServletRequest request) {
        return ok(jobs.list(caller(request), DISCARDS, page(request)));
    }

    @GET
    @Path("discards/{id}")
    public Response oneDiscard(@PathParam("id") String id, @Context HttpServletRequest request) {
        return ok(job(DISCARDS, id, request));
    }

    @DELETE
    @Path("discards/{id}")
    public Response cancelDiscard(@PathParam("id") String id, @Context HttpServletRequest request) {
        job(DISCARDS, id, request);
        return ok(jobs.cancel(caller(request), id));
    }

    @POST
    @Path("discards/{id}/restore")
    public Response undoDiscard(@PathParam("id") String id, @Context HttpServletRequest request) {
        return started("discards", jobs.undo(caller(request), id));
    }

    private Response start(String collection, DeadLetterAction action, HttpServletRequest request) {
        Parameters given = bodies.read(request, LARGEST_FILTER, "the limit for a filter", Parameters::ofJson);
        return started(collection, jobs.start(caller(request), action, given.only(BULK_MEMBERS)));
    }

    private BulkJob job(Set<DeadLetterAction> kinds, String id, HttpServletRequest request) {
        BulkJob job = jobs.one(caller(request), id);
        if (!kinds.contains(job.kind())) {
            throw Problem.notFound("That job is a " + job.kind().word() + ".");
        }
        return job;
    }

    private static Response started(String collection, BulkJob job) {
        String location = "/api/" + collection + "/" + job.id();
        return job.id() == null
                ? ok(job)
                : JsonResponses.of(Response.accepted().header(HttpHeaders.LOCATION, location), job);
    }
}
