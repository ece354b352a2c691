package dev.warren.rest;

import dev.warren.operations.BulkJob;
import dev.warren.operations.BulkJobs;
import dev.warren.operations.BulkRequest;
import dev.warren.operations.Move;
import dev.warren.operations.Paging;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Set;

/** Bulk replays and discards. The job that undoes a discard is found among the discards. */
@Path("/")
@ApplicationScoped
@RolesAllowed({Api.ADMIN, Api.VIEWER})
public class BulkResource {
    private static final int LARGEST_FILTER = 16 << 10;
    private static final Set<Move> REPLAYS = Set.of(Move.REPLAY);
    private static final Set<Move> DISCARDS = Set.of(Move.DISCARD, Move.RESTORE);

    @Inject
    BulkJobs jobs;

    @Inject
    RequestBodies bodies;

    @POST
    @Path("replays")
    @RolesAllowed(Api.ADMIN)
    public Response replay(@Context HttpServletRequest request) {
        return started("replays", jobs.replay(request.getRemoteUser(), read(request)));
    }

    @GET
    @Path("replays")
    public Response replays(@Context HttpServletRequest request) {
        return recent(REPLAYS, request);
    }

    @GET
    @Path("replays/{id}")
    public Response oneReplay(@PathParam("id") String id, @Context HttpServletRequest request) {
        return Answers.ok(one(REPLAYS, id, request));
    }

    @DELETE
    @Path("replays/{id}")
    @RolesAllowed(Api.ADMIN)
    public Response cancelReplay(@PathParam("id") String id, @Context HttpServletRequest request) {
        return cancel(REPLAYS, id, request);
    }

    @POST
    @Path("discards")
    @RolesAllowed(Api.ADMIN)
    public Response discard(@Context HttpServletRequest request) {
        return started("discards", jobs.discard(request.getRemoteUser(), read(request)));
    }

    @GET
    @Path("discards")
    public Response discards(@Context HttpServletRequest request) {
        return recent(DISCARDS, request);
    }

    @GET
    @Path("discards/{id}")
    public Response oneDiscard(@PathParam("id") String id, @Context HttpServletRequest request) {
        return Answers.ok(one(DISCARDS, id, request));
    }

    @DELETE
    @Path("discards/{id}")
    @RolesAllowed(Api.ADMIN)
    public Response cancelDiscard(@PathParam("id") String id, @Context HttpServletRequest request) {
        return cancel(DISCARDS, id, request);
    }

    @POST
    @Path("discards/{id}/restore")
    @RolesAllowed(Api.ADMIN)
    public Response undo(@PathParam("id") String id, @Context HttpServletRequest request) {
        Query.of(request);
        return started("discards", jobs.undo(request.getRemoteUser(), id));
    }

    private BulkRequest read(HttpServletRequest request) {
        Query.of(request);
        return BulkRequest.parse(bodies.read(request, LARGEST_FILTER, "the limit for a filter", FlatObject::parse));
    }

    private Response recent(Set<Move> kinds, HttpServletRequest request) {
        return Answers.ok(jobs.recent(kinds, Paging.parse(Query.of(request, "cursor", "limit"))));
    }

    private Response cancel(Set<Move> kinds, String id, HttpServletRequest request) {
        one(kinds, id, request);
        return Answers.ok(jobs.cancel(request.getRemoteUser(), id));
    }

    private BulkJob one(Set<Move> kinds, String id, HttpServletRequest request) {
        Query.of(request);
        BulkJob job = jobs.one(id);
        if (!kinds.contains(job.kind())) {
            throw new Problem(404, "not-found", "That job is a " + job.kind().word() + ".");
        }
        return job;
    }

    private static Response started(String collection, BulkJob job) {
        return job.id() == null
                ? Answers.ok(job)
                : Answers.of(
                        Response.accepted().header(HttpHeaders.LOCATION, "/api/" + collection + "/" + job.id()), job);
    }
}
