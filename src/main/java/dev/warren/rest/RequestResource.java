package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.OutboundMessage;
import dev.warren.message.Envelope;
import dev.warren.message.JsonText;
import dev.warren.message.ReplyMessages;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.EndpointRules.AlsoFor;
import dev.warren.operations.Problem;
import dev.warren.publish.Requests;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A publish that waits for its outcome, and holds no thread meanwhile. {@link RawRequestFilter} sends here the publishes
 * that have {@code Prefer: wait}, so that the others are spared the cost of an asynchronous resource method.
 */
@Path("/")
@Singleton
public class RequestResource {
    private static final Pattern MEDIA_TYPE =
            Pattern.compile("[\\w.+-]+/[\\w.+-]+(; ?[\\w-]+=([\\w.+-]+|\"[\\w./:+-]+\"))*");

    private final Requests requests;
    private final RequestBodies bodies;

    @Resource
    ManagedExecutorService executor;

    @Inject
    public RequestResource(Requests requests, RequestBodies bodies) {
        this.requests = requests;
        this.bodies = bodies;
    }

    @POST
    @Path("queues/{queue}/requests")
    @AlsoFor(EndpointRules.PUBLISHER)
    public void request(
            @PathParam("queue") String queue, @Context HttpServletRequest request, @Suspended AsyncResponse response) {
        ApiFilters.caller(request).checkPublish(queue);
        UnaryOperator<OutboundMessage> headers = new PublishHeaders(request).forSingle();
        int preferred = PreferWait.seconds(request);
        int seconds = preferred > 0 ? preferred : PreferWait.MAX_SECONDS;
        CompletableFuture<Optional<Envelope>> arrival = executor.newIncompleteFuture();
        Requests.Sent sent = bodies.readMessage(
                request,
                body -> requests.send(
                        headers.apply(OutboundMessage.toQueue(queue, body)), Duration.ofSeconds(seconds), arrival));
        var unused = arrival.thenAcceptAsync(reply ->
                        response.resume(answer(sent.id(), reply.or(() -> requests.storedReply(sent)))
                                .header("Preference-Applied", "wait=" + seconds)
                                .build()))
                .whenComplete((done, failure) -> Optional.ofNullable(failure).ifPresent(response::resume));
    }

    private static Response.ResponseBuilder answer(String id, Optional<Envelope> outcome) {
        JsonObjectBuilder members = JsonText.PROVIDER.createObjectBuilder().add("id", id);
        if (outcome.isEmpty()) {
            return Response.fromResponse(PublishResource.accepted(members));
        }
        Envelope reply = outcome.get();
        if (ReplyMessages.isFailure(reply)) {
            String error = new String(reply.body(), UTF_8);
            members.add("error", error).add("deadLetterId", String.valueOf(reply.header(ReplyMessages.DEAD_LETTER_ID)));
            return ProblemMapper.response(new Problem(422, "failed", error), members);
        }
        return ReplyMessages.isNone(reply) ? Response.noContent() : content(reply);
    }

    /** An AMQP content type may be any text, and an AMQP content encoding is often a charset, which HTTP's never is. */
    private static Response.ResponseBuilder content(Envelope reply) {
        String type = requireNonNullElse(reply.properties().getContentType(), "");
        String encoding = requireNonNullElse(reply.properties().getContentEncoding(), "");
        Response.ResponseBuilder response = Response.ok(reply.body());
        if (!MEDIA_TYPE.matcher(type).matches()) {
            type = MediaType.APPLICATION_OCTET_STREAM;
        }
        if (encoding.matches("(?i)gzip|deflate|br|zstd")) {
            response.encoding(encoding);
        } else if (encoding.matches("[\\w-]+") && !encoding.equalsIgnoreCase("identity") && !type.contains(";")) {
            type += "; charset=" + encoding;
        }
        return response.type(type);
    }
}
