package dev.warren.rest;

import static dev.warren.rest.ApiFilters.caller;
import static dev.warren.rest.ApiFilters.query;
import static dev.warren.rest.JsonResponses.ok;

import dev.warren.operations.DeadLetterExport;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.Parameters;
import dev.warren.operations.Triage;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** Exporting and erasing dead letters, setting their queue, and notes on their causes. */
@Path("/")
@Singleton
public class TriageResource {
    private static final int LARGEST_NOTE = 16 << 10;

    private final Triage triage;
    private final DeadLetterExport export;
    private final RequestBodies bodies;

    @Inject
    public TriageResource(Triage triage, DeadLetterExport export, RequestBodies bodies) {
        this.triage = triage;
        this.export = export;
        this.bodies = bodies;
    }

    @GET
    @Path("dead-letters/export")
    @Accepts({Parameters.FILTER, "discarded"})
    public Response export(@Context HttpServletRequest request) {
        return export.download(caller(request), query(request));
    }

    @DELETE
    @Path("dead-letters/{id}")
    public Response erase(@PathParam("id") String id, @Context HttpServletRequest request) {
        triage.erase(caller(request), id);
        return Response.noContent().build();
    }

    @POST
    @Path("dead-letters/{id}/origin")
    @Accepts({"queue", "wholeCause"})
    public Response setOrigin(@PathParam("id") String id, @Context HttpServletRequest request) {
        return ok(triage.setOrigin(caller(request), id, query(request)));
    }

    @PUT
    @Path("dead-letter-groups/{group}/note")
    public Response setNote(@PathParam("group") String group, @Context HttpServletRequest request) {
        Parameters given = bodies.read(
                request,
                LARGEST_NOTE,
                "the limit for a note",
                body -> Parameters.ofJson(body, "{\"note\": \"Fixed in 2.4\"}"));
        given.only(List.of("note")).required("note");
        return ok(triage.note(caller(request), group, given));
    }

    @DELETE
    @Path("dead-letter-groups/{group}/note")
    public Response removeNote(@PathParam("group") String group, @Context HttpServletRequest request) {
        return ok(triage.note(caller(request), group, Parameters.NONE));
    }
}
