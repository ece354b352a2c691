package dev.warren.rest;

import dev.warren.operations.Messages;
import dev.warren.operations.Paging;
import dev.warren.operations.Pending;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** What has become of a message, and what waits in the database. */
@Path("/")
@ApplicationScoped
@RolesAllowed({Api.ADMIN, Api.VIEWER})
public class MessageResource {
    @Inject
    Messages messages;

    @Inject
    Pending pending;

    @GET
    @Path("queues/{queue}/messages")
    @RolesAllowed({Api.ADMIN, Api.VIEWER, Api.PUBLISHER})
    public Response status(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return Answers.ok(messages.status(queue, messageId(request)));
    }

    @DELETE
    @Path("queues/{queue}/messages")
    @RolesAllowed(Api.ADMIN)
    public Response cancelMessage(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        return Answers.ok(pending.cancel(request.getRemoteUser(), queue, messageId(request)));
    }

    @GET
    @Path("messages")
    public Response find(@Context HttpServletRequest request) {
        return Answers.items(messages.find(messageId(request)));
    }

    @GET
    @Path("pending")
    public Response pending(@Context HttpServletRequest request) {
        Map<String, String> query = Query.of(request, "queue", "state", "unsendable", "cursor", "limit");
        return Answers.ok(pending.list(query, Paging.parse(query)));
    }

    @DELETE
    @Path("pending/{id}")
    @RolesAllowed(Api.ADMIN)
    public Response cancel(@PathParam("id") String id, @Context HttpServletRequest request) {
        Query.of(request);
        return Answers.ok(pending.cancel(request.getRemoteUser(), id));
    }

    private static String messageId(HttpServletRequest request) {
        return Query.of(request, "id").getOrDefault("id", "");
    }
}
