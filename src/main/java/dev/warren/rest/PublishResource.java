package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.OutboundMessage;
import dev.warren.PublishResult;
import dev.warren.Publisher;
import dev.warren.config.Settings;
import dev.warren.message.JsonText;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.EndpointRules.AlsoFor;
import dev.warren.operations.Problem;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Publishing. A 202 means that the broker confirmed and routed the message, or that the database holds it. */
@Path("/")
@Singleton
public class PublishResource {
    private final Publisher publisher;
    private final RequestBodies bodies;
    private final Settings settings;

    @Inject
    public PublishResource(Publisher publisher, RequestBodies bodies, Settings settings) {
        this.publisher = publisher;
        this.bodies = bodies;
        this.settings = settings;
    }

    @POST
    @Path("queues/{queue}/messages")
    @AlsoFor(EndpointRules.PUBLISHER)
    public Response toQueue(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        ApiFilters.caller(request).checkPublish(queue);
        return publish(request, body -> OutboundMessage.toQueue(queue, body));
    }

    @POST
    @Path("exchanges/{exchange}/messages")
    @AlsoFor(EndpointRules.PUBLISHER)
    @Accepts("routingKey")
    public Response toExchange(@PathParam("exchange") String exchange, @Context HttpServletRequest request) {
        String routingKey = ApiFilters.query(request).raw("routingKey");
        ApiFilters.caller(request).checkPublish(exchange, routingKey);
        return publish(request, body -> OutboundMessage.toExchange(exchange, routingKey, body));
    }

    @POST
    @Path("queues/{queue}/batches")
    @AlsoFor(EndpointRules.PUBLISHER)
    @Accepts("pack")
    public Response batch(@PathParam("queue") String queue, @Context HttpServletRequest request) {
        ApiFilters.caller(request).checkPublish(queue);
        boolean pack = ApiFilters.query(request).flag("pack");
        PublishHeaders headers = new PublishHeaders(request);
        return bodies.read(request, settings.maxBatchSize(), "the limit for a batch", body -> {
            List<OutboundMessage> messages = new ArrayList<>();
            for (BatchReader.BatchItem item : BatchReader.parse(body, settings.maxMessageSize())) {
                String sharedKey = headers.idempotencyKey();
                String id = item.id() == null && sharedKey != null ? sharedKey + ":" + messages.size() : item.id();
                OutboundMessage message = headers.applyTo(OutboundMessage.toQueue(queue, item.body()))
                        .withId(id)
                        .withContentType(MediaType.APPLICATION_JSON);
                messages.add(item.key() == null ? message : message.withKey(item.key()));
            }
            return answer(pack ? publisher.sendPacked(messages) : publisher.sendAll(messages));
        });
    }

    private Response publish(HttpServletRequest request, Function<byte[], OutboundMessage> address) {
        UnaryOperator<OutboundMessage> headers = new PublishHeaders(request).forSingle();
        String id = bodies.readMessage(request, body -> publisher.send(headers.apply(address.apply(body))));
        return accepted(JsonText.PROVIDER.createObjectBuilder().add("id", id));
    }

    /** The worst status is the one that leaves the most in doubt. */
    private static Response answer(List<PublishResult> results) {
        JsonArrayBuilder each = JsonText.PROVIDER.createArrayBuilder();
        for (PublishResult result : results) {
            JsonObjectBuilder item = JsonText.PROVIDER
                    .createObjectBuilder()
                    .add("id", result.id())
                    .add("status", Problem.httpStatus(result.status()));
            each.add(result.accepted() ? item : item.add("type", result.status().word()));
        }
        JsonObjectBuilder members = JsonText.PROVIDER.createObjectBuilder().add("results", each);
        PublishResult worst =
                Collections.max(results, Comparator.comparing(result -> Problem.httpStatus(result.status())));
        return worst.accepted()
                ? accepted(members)
                : ProblemMapper.response(Problem.of(worst.status(), worst.detail()), members)
                        .build();
    }

    static Response accepted(JsonObjectBuilder body) {
        return Response.accepted(body.build().toString().getBytes(UTF_8))
                .type(MediaType.APPLICATION_JSON_TYPE)
                .build();
    }
}
