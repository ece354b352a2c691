package dev.warren.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.OutboundMessage;
import dev.warren.ReplyException;
import dev.warren.ReplyException.Reason;
import dev.warren.binding.BodyCodec;
import dev.warren.broker.ReplyQueue;
import dev.warren.config.QueueSettings;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import dev.warren.message.ReplyMessages;
import dev.warren.message.Requester;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.HeldState;
import dev.warren.store.StoredReplies;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The requester's side, for {@link dev.warren.Publisher#request} and for HTTP. Any instance may handle the request. */
@Singleton
public class Requests {
    private static final Duration LOOK_UP_LIMIT = Duration.ofSeconds(2);

    /**
     * A request that is safe. It does not keep the body, as thousands may wait at once.
     *
     * @param queue null, as is the content, unless Warren handles the destination
     */
    public record Sent(
            String id,
            @Nullable QueueSettings queue,
            @Nullable Fingerprint content) {}

    private final ConfirmedPublisher publisher;
    private final ReplyQueue replyQueue;
    private final Database database;
    private final DatabaseHealth databaseHealth;

    @Inject
    Requests(ConfirmedPublisher publisher, ReplyQueue replyQueue, Database database, DatabaseHealth databaseHealth) {
        this.publisher = publisher;
        this.replyQueue = replyQueue;
        this.database = database;
        this.databaseHealth = databaseHealth;
    }

    /**
     * Publishes the request, or throws as {@link dev.warren.Publisher#send} does.
     *
     * @param reply is completed on a thread that must not block; as empty if none comes in time
     */
    public Sent send(OutboundMessage message, Duration timeout, CompletableFuture<Optional<Envelope>> reply) {
        PreparedMessage prepared = publisher.prepare(message, "");
        QueueSettings queue = prepared.queue() != null && prepared.queue().handled() ? prepared.queue() : null;
        // Warren returns the token, which leaves the correlation id free. Other responders return only that id.
        String token = Ids.next().toString();
        String key = queue == null ? requireNonNullElse(message.correlationId(), token) : token;
        Envelope request = prepared.envelope().withHeader(Requester.TOKEN, key);
        request = request.withProperties(request.properties()
                .builder()
                .replyTo(replyQueue.expect(key, reply, timeout))
                .correlationId(queue == null ? key : request.properties().getCorrelationId())
                .build());
        try {
            publisher.send(
                    new PreparedMessage(prepared.id(), prepared.key(), request, prepared.queue(), prepared.dueAt()));
        } catch (RuntimeException e) {
            reply.complete(Optional.empty());
            throw e;
        }
        return new Sent(prepared.id(), queue, queue == null ? null : Fingerprint.of(request, queue.messageType()));
    }

    /** For a wait that has ended with no reply. That may have been lost, or this be a repeat that is still queued. */
    public Optional<Envelope> storedReply(Sent request) {
        QueueSettings queue = request.queue();
        Fingerprint content = request.content();
        if (queue == null || content == null || !databaseHealth.isUp()) {
            return Optional.empty();
        }
        try {
            StoredReplies.Status status = database.transaction(
                    LOOK_UP_LIMIT, sql -> StoredReplies.status(sql, queue, request.id(), content, null));
            // What is sent again after a discard is going to run.
            boolean discarded = status.row() != null && status.row().state() == HeldState.DISCARDED;
            return discarded ? Optional.empty() : Optional.ofNullable(status.reply());
        } catch (DatabaseException unknown) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive
    <R> @Nullable R sendAndWait(OutboundMessage message, Class<R> replyType, Duration timeout) {
        CompletableFuture<Optional<Envelope>> arrival = new CompletableFuture<>();
        Sent request = send(message, timeout, arrival);
        Envelope reply = await(arrival, request)
                .orElseThrow(() -> new ReplyException(
                        Reason.NOT_FINISHED, request.id(), "The request is safe, but no reply has come yet."));
        if (ReplyMessages.isFailure(reply)) {
            throw new ReplyException(Reason.FAILED, request.id(), new String(reply.body(), UTF_8));
        }
        try {
            return ReplyMessages.isNone(reply) ? null : (R) BodyCodec.decode(reply, replyType);
        } catch (UnreadableMessage e) {
            // Not as the cause: a handler that made the request would take it for its own message's permanent failure.
            throw new ReplyException(Reason.UNREADABLE, request.id(), "The reply cannot be read. " + e.getMessage());
        }
    }

    private Optional<Envelope> await(CompletableFuture<Optional<Envelope>> arrival, Sent request) {
        try {
            return arrival.get().or(() -> storedReply(request));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            arrival.complete(Optional.empty());
            return Optional.empty();
        } catch (ExecutionException e) {
            throw new IllegalStateException("A wait never fails", e);
        }
    }
}
