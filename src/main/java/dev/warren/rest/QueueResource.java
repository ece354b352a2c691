package dev.warren.rest;

import dev.warren.config.Durations;
import dev.warren.operations.BlockedKeys;
import dev.warren.operations.Charts;
import dev.warren.operations.Paging;
import dev.warren.operations.QueueControl;
import dev.warren.operations.Queues;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Map;

/** Queues. It shares its root with {@link PublishResource}, since JAX-RS looks no further than the best-matching root. */
@Path("/")
@ApplicationScoped
@RolesAllowed({Api.ADMIN, Api.VIEWER})
public class QueueResource {
    private static final Duration USUAL_SPAN = Duration.ofMinutes(15);

    @Inject
    Queues queues;

    @Inject
    QueueControl control;

    @Inject
    Charts charts;

    @Inject
    BlockedKeys blockedKeys;

    @GET
    @Path("queues")
    public Response all(@Context HttpServletRequest request) {
        Query.of(request);
        return Answers.items(queues.all());
    }

    @GET
    @Path("queues/{queue}")
    public Response one(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        Query.of(request);
        JsonObjectBuilder members =
                Answers.members(queues.one(queue)).add("settings", Answers.members(queues.settings(queue)));
        queues.advice(queue)
                .ifPresentOrElse(
                        advice -> members.add("prefetchAdvice", Answers.members(advice)),
                        () -> members.addNull("prefetchAdvice"));
        return Answers.ok(members.build());
    }

    @GET
    @Path("queues/{queue}/samples")
    public Response samples(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        String span = Query.of(request, "span").get("span");
        return Answers.ok(charts.of(
                queue,
                span == null
                        ? USUAL_SPAN
                        : Durations.parse(span)
                                .orElseThrow(() -> Problem.invalid("The span must be a duration such as 15m or 2h."))));
    }

    @GET
    @Path("queues/{queue}/blocked-keys")
    public Response blockedKeys(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return Answers.ok(blockedKeys.of(queue, Paging.parse(Query.of(request, "cursor", "limit"))));
    }

    @POST
    @Path("queues/{queue}/pause")
    @RolesAllowed(Api.ADMIN)
    public Response pause(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(control.pause(request.getRemoteUser(), queue));
    }

    @POST
    @Path("queues/{queue}/resume")
    @RolesAllowed(Api.ADMIN)
    public Response resume(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(control.resume(request.getRemoteUser(), queue));
    }

    @POST
    @Path("queues/{queue}/retry-now")
    @RolesAllowed(Api.ADMIN)
    public Response retryNow(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(Map.of("due", control.retryNow(request.getRemoteUser(), queue)));
    }
}
