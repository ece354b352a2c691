package dev.warren.rest;

import dev.warren.config.Settings;
import dev.warren.operations.DeadLetterActions;
import dev.warren.operations.DeadLetterDetails;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.Filter;
import dev.warren.operations.Paging;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.stream.Stream;

/** Dead letters, one at a time. */
@Path("/")
@ApplicationScoped
@RolesAllowed({Api.ADMIN, Api.VIEWER})
public class DeadLetterResource {
    @Inject
    DeadLetters letters;

    @Inject
    DeadLetterActions actions;

    @Inject
    RequestBodies bodies;

    @Inject
    Settings settings;

    @GET
    @Path("dead-letters")
    public Response list(@Context HttpServletRequest request) {
        String[] others = {"cursor", "limit", "discarded"};
        Map<String, String> query = filterAnd(request, others);
        Filter filter = Filter.parse(query, others);
        Paging paging = Paging.parse(query);
        return Answers.ok(
                Query.flag(query, "discarded") ? letters.discarded(filter, paging) : letters.open(filter, paging));
    }

    @GET
    @Path("dead-letter-groups")
    public Response groups(@Context HttpServletRequest request) {
        String[] others = {"cursor", "limit"};
        Map<String, String> query = filterAnd(request, others);
        return Answers.ok(letters.groups(Filter.parse(query, others), Paging.parse(query)));
    }

    @GET
    @Path("dead-letters/{id}")
    public Response one(@PathParam("id") String id, @Context HttpServletRequest request) {
        Query.of(request);
        DeadLetterDetails details = letters.one(id);
        return Answers.ok(Answers.members(details.letter())
                .addAll(Answers.members(details).remove("letter"))
                .build());
    }

    /** Never with its own content type: a browser would run a stranger's page with the operator's login. */
    @GET
    @Path("dead-letters/{id}/body")
    public Response body(@PathParam("id") String id, @Context HttpServletRequest request) {
        boolean edited = Query.flag(Query.of(request, "edited"), "edited");
        return Response.ok(letters.body(id, edited, Integer.MAX_VALUE), MediaType.APPLICATION_OCTET_STREAM_TYPE)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + id.strip() + ".bin\"")
                .header("X-Content-Type-Options", "nosniff")
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    @POST
    @Path("dead-letters/{id}/replay")
    @RolesAllowed(Api.ADMIN)
    public Response replay(@PathParam("id") String id, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(bodies.read(
                request,
                settings.maxMessageSize(),
                "warren.publish.max-size",
                body -> actions.replay(request.getRemoteUser(), id, body)));
    }

    @POST
    @Path("dead-letters/{id}/discard")
    @RolesAllowed(Api.ADMIN)
    public Response discard(@PathParam("id") String id, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(actions.discard(request.getRemoteUser(), id));
    }

    @POST
    @Path("dead-letters/{id}/restore")
    @RolesAllowed(Api.ADMIN)
    public Response restore(@PathParam("id") String id, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(actions.restore(request.getRemoteUser(), id));
    }

    private static Map<String, String> filterAnd(HttpServletRequest request, String... others) {
        return Query.of(
                request, Stream.concat(Filter.NAMES.stream(), Stream.of(others)).toArray(String[]::new));
    }
}
