package dev.warren.rest;

import static dev.warren.rest.ApiFilters.caller;
import static dev.warren.rest.ApiFilters.page;
import static dev.warren.rest.ApiFilters.query;
import static dev.warren.rest.JsonResponses.ok;

import dev.warren.operations.EndpointRules;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.EndpointRules.AlsoFor;
import dev.warren.operations.Messages;
import dev.warren.operations.Overview;
import dev.warren.operations.Parameters;
import dev.warren.operations.Queues;
import dev.warren.operations.ResultJson;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/**
 * Queues, their messages and the installation. All resources share one root, since JAX-RS looks no further than the
 * best-matching root.
 */
@Path("/")
@Singleton
public class QueueResource {
    private final Queues queues;
    private final Messages messages;
    private final Overview overview;

    @Inject
    public QueueResource(Queues queues, Messages messages, Overview overview) {
        this.queues = queues;
        this.messages = messages;
        this.overview = overview;
    }

    @GET
    @Path("queues")
    public Response all(@Context HttpServletRequest request) {
        return JsonResponses.items(queues.all(caller(request)));
    }

    @GET
    @Path("queues/{queue}")
    public Response one(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        JsonObjectBuilder members = ResultJson.members(queues.one(caller(request), queue))
                .add("settings", ResultJson.members(queues.settings(caller(request), queue)))
                .addNull("prefetchAdvice");
        queues.advice(caller(request), queue)
                .ifPresent(advice -> members.add("prefetchAdvice", ResultJson.members(advice)));
        return ok(members.build());
    }

    @POST
    @Path("queues/{queue}/forget")
    public Response forget(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(queues.forget(caller(request), queue));
    }

    @GET
    @Path("queues/{queue}/samples")
    @Accepts("span")
    public Response samples(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(queues.samples(caller(request), queue, query(request).span()));
    }

    @GET
    @Path("queues/{queue}/blocked-keys")
    @Accepts(Parameters.PAGE)
    public Response blockedKeys(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(queues.blockedKeys(caller(request), queue, page(request)));
    }

    @POST
    @Path("queues/{queue}/pause")
    public Response pause(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(queues.pause(caller(request), queue));
    }

    @POST
    @Path("queues/{queue}/resume")
    public Response resume(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(queues.resume(caller(request), queue));
    }

    @POST
    @Path("queues/{queue}/retry-now")
    public Response retryNow(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(Map.of("due", queues.retryNow(caller(request), queue)));
    }

    @GET
    @Path("queues/{queue}/messages")
    @AlsoFor(EndpointRules.PUBLISHER)
    @Accepts("id")
    public Response message(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(messages.status(caller(request), queue, query(request).required("id")));
    }

    @DELETE
    @Path("queues/{queue}/messages")
    @Accepts("id")
    public Response cancelMessage(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return ok(messages.cancel(caller(request), queue, query(request).required("id")));
    }

    @GET
    @Path("messages")
    @Accepts("id")
    public Response find(@Context HttpServletRequest request) {
        return JsonResponses.items(messages.find(caller(request), query(request).required("id")));
    }

    @GET
    @Path("pending")
    @Accepts({Messages.PENDING_FILTER, Parameters.PAGE})
    public Response pending(@Context HttpServletRequest request) {
        return ok(messages.pending(caller(request), query(request), page(request)));
    }

    @DELETE
    @Path("pending/{id}")
    public Response cancelPending(@PathParam("id") String id, @Context HttpServletRequest request) {
        return ok(messages.cancel(caller(request), id));
    }

    @GET
    @Path("status")
    public Response status(@Context HttpServletRequest request) {
        return ok(overview.status(caller(request)));
    }

    @GET
    @Path("audit")
    @Accepts({Overview.AUDIT_FILTER, Parameters.PAGE})
    public Response audit(@Context HttpServletRequest request) {
        return ok(overview.audit(caller(request), query(request), false, page(request)));
    }

    @GET
    @Path("doctor")
    public Response doctor(@Context HttpServletRequest request) {
        return ok(queues.doctorsReport(caller(request)));
    }
}
