package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.OutboundMessage;
import dev.warren.binding.BodyCodec;
import dev.warren.client.Results.AuditEntry;
import dev.warren.client.Results.BulkJob;
import dev.warren.client.Results.Cancellation;
import dev.warren.client.Results.DeadLetter;
import dev.warren.client.Results.DeadLetterDetails;
import dev.warren.client.Results.DeadLetterGroup;
import dev.warren.client.Results.DoctorReport;
import dev.warren.client.Results.MadeDue;
import dev.warren.client.Results.MessageStatus;
import dev.warren.client.Results.Page;
import dev.warren.client.Results.PendingMessage;
import dev.warren.client.Results.QueueStatus;
import jakarta.json.JsonObject;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eclipse.microprofile.rest.client.annotation.RegisterProvider;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;
import org.jspecify.annotations.Nullable;

/**
 * Warren's HTTP API. Inject it with {@code @RestClient}, and set {@code warren/mp-rest/url} to the server's root.
 *
 * <p>A publish that returns is safe. One that fails throws {@link NotSentException} or {@link UnconfirmedException},
 * even if the network was at fault. Other calls throw {@link WarrenException} for an answer that is no success, and
 * {@link jakarta.ws.rs.ProcessingException} for no answer.
 */
@RegisterRestClient(configKey = "warren")
@RegisterProvider(RequestFilter.class)
@RegisterProvider(ResponseMapper.class)
@Produces(MediaType.APPLICATION_JSON)
public interface WarrenClient {
    /** Returns the message's id. A message without one gets it before it is sent, so that a failure can name it. */
    default String publish(OutboundMessage message) {
        return PublishRequest.of(message).sendWith(this).getString("id");
    }

    /** Sends {@code body} to a queue, encoded as {@link OutboundMessage#toQueue} describes. */
    default String publish(String queue, Object body) {
        return publish(OutboundMessage.toQueue(queue, body));
    }

    /**
     * Publishes to a queue, and waits for the reply as {@link dev.warren.Publisher#request} does. It waits whole seconds,
     * and 60 at most, so keep the read time-out above that.
     *
     * @return null if the handler returned nothing
     * @throws dev.warren.ReplyException if it became a dead letter, was not finished in time, or got a reply of another type
     */
    default <R> @Nullable R request(OutboundMessage message, Class<R> replyType, Duration timeout) {
        return PublishRequest.waiting(message, timeout).replyFrom(this, replyType);
    }

    /**
     * Publishes up to 10,000 messages, and returns their ids. After a failure, repeat the whole batch under the same id.
     *
     * @param batchId an item with no id of its own gets this one, a colon and its index
     * @param packed whether many are to travel as one AMQP message, which only Warren can consume
     */
    default List<String> publishBatch(String queue, String batchId, List<BatchItem> items, boolean packed) {
        return PublishRequest.ofBatch(queue, batchId, items, packed)
                .sendWith(this)
                .getJsonArray("results")
                .getValuesAs(JsonObject.class)
                .stream()
                .map(result -> result.getString("id"))
                .toList();
    }

    /** The request behind the {@code publish} methods. Call those. */
    @POST
    @Path("api")
    byte[] post(PublishRequest publication);

    @GET
    @Path("api/queues/{queue}/messages")
    MessageStatus message(@PathParam("queue") String queue, @QueryParam("id") String id);

    /** Withdraws a delayed message that is not yet due. */
    @DELETE
    @Path("api/queues/{queue}/messages")
    Cancellation cancel(@PathParam("queue") String queue, @QueryParam("id") String id);

    @GET
    @Path("api/pending")
    Page<PendingMessage> pending(
            @QueryParam("queue") @Nullable String queue,
            @QueryParam("state") @Nullable String state,
            @QueryParam("cursor") @Nullable String cursor);

    @GET
    @Path("api/queues")
    Page<QueueStatus> queues();

    @GET
    @Path("api/queues/{queue}")
    QueueStatus queue(@PathParam("queue") String queue);

    @POST
    @Path("api/queues/{queue}/pause")
    QueueStatus pause(@PathParam("queue") String queue);

    @POST
    @Path("api/queues/{queue}/resume")
    QueueStatus resume(@PathParam("queue") String queue);

    @POST
    @Path("api/queues/{queue}/retry-now")
    MadeDue retryNow(@PathParam("queue") String queue);

    @GET
    @Path("api/dead-letters")
    Page<DeadLetter> deadLetters(@BeanParam DeadLetterFilter filter, @QueryParam("cursor") @Nullable String cursor);

    @GET
    @Path("api/dead-letter-groups")
    Page<DeadLetterGroup> deadLetterGroups(
            @BeanParam DeadLetterFilter filter, @QueryParam("cursor") @Nullable String cursor);

    @GET
    @Path("api/dead-letters/{id}")
    DeadLetterDetails deadLetter(@PathParam("id") UUID id);

    @GET
    @Path("api/dead-letters/{id}/body")
    @Produces(MediaType.WILDCARD)
    byte[] deadLetterBody(@PathParam("id") UUID id);

    @POST
    @Path("api/dead-letters/{id}/replay")
    DeadLetter replay(@PathParam("id") UUID id);

    /** Replays it with another body. The original is kept. */
    @POST
    @Path("api/dead-letters/{id}/replay")
    @Consumes(MediaType.APPLICATION_OCTET_STREAM)
    DeadLetter replayEdited(@PathParam("id") UUID id, byte[] body);

    @POST
    @Path("api/dead-letters/{id}/discard")
    DeadLetter discard(@PathParam("id") UUID id);

    @POST
    @Path("api/dead-letters/{id}/restore")
    DeadLetter restore(@PathParam("id") UUID id);

    /** Deletes it for good. */
    @DELETE
    @Path("api/dead-letters/{id}")
    void erase(@PathParam("id") UUID id);

    /** Names the queue in which another application's dead letter failed, and which a replay goes to. */
    @POST
    @Path("api/dead-letters/{id}/origin")
    DeadLetter setOrigin(
            @PathParam("id") UUID id, @QueryParam("queue") String queue, @QueryParam("wholeCause") boolean wholeCause);

    /** The open dead letters that match, as JSON Lines. Close the stream. */
    @GET
    @Path("api/dead-letters/export")
    @Produces(MediaType.WILDCARD)
    InputStream export(@BeanParam DeadLetterFilter filter);

    default DeadLetterGroup setNote(String group, String note) {
        return putNote(group, BodyCodec.toJson(Map.of("note", note)).getBytes(UTF_8));
    }

    /** The request behind {@link #setNote}. Call that. */
    @PUT
    @Path("api/dead-letter-groups/{group}/note")
    @Consumes(MediaType.APPLICATION_OCTET_STREAM)
    DeadLetterGroup putNote(@PathParam("group") String group, byte[] json);

    @DELETE
    @Path("api/dead-letter-groups/{group}/note")
    DeadLetterGroup removeNote(@PathParam("group") String group);

    @POST
    @Path("api/replays")
    BulkJob replayAll(BulkRequest request);

    @GET
    @Path("api/replays/{id}")
    BulkJob replayProgress(@PathParam("id") UUID id);

    @DELETE
    @Path("api/replays/{id}")
    BulkJob cancelReplay(@PathParam("id") UUID id);

    @POST
    @Path("api/discards")
    BulkJob discardAll(BulkRequest request);

    @GET
    @Path("api/discards/{id}")
    BulkJob discardProgress(@PathParam("id") UUID id);

    @GET
    @Path("api/audit")
    Page<AuditEntry> audit(@QueryParam("cursor") @Nullable String cursor);

    @GET
    @Path("api/doctor")
    DoctorReport doctor();
}
