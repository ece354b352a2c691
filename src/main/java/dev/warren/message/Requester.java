package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Names;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where one requester wants its reply, and how it will recognise it.
 *
 * @param correlationId the request's or, if it has none, its message id
 * @param token set by a requester that waits for the end of the handling, even if that has no reply
 */
public record Requester(
        String replyTo,
        @Nullable String correlationId,
        @Nullable String token) {

    /** The header of the token, in the request and again in its reply. */
    public static final String TOKEN = "warren-wait";

    /** Null for a message that asks for no reply. */
    public static @Nullable Requester of(AMQP.BasicProperties request) {
        String replyTo = usable(request.getReplyTo());
        if (replyTo == null) {
            return null;
        }
        String correlationId = usable(request.getCorrelationId());
        return new Requester(
                replyTo,
                correlationId == null ? usable(request.getMessageId()) : correlationId,
                request.getHeaders() == null
                        ? null
                        : usable(Headers.text(request.getHeaders().get(TOKEN))));
    }

    /** What {@link #of} reads. */
    public AMQP.BasicProperties toProperties() {
        return new AMQP.BasicProperties.Builder()
                .replyTo(replyTo)
                .correlationId(correlationId)
                .headers(token == null ? null : Map.of(TOKEN, token))
                .build();
    }

    /** A {@code void} handler may answer by itself, and some frameworks set {@code reply_to} on every message. */
    public boolean wants(Envelope reply) {
        return token != null || !ReplyMessages.isNone(reply);
    }

    /** The reply as it is published. Its id is the same each time, so that a consumer can drop a second copy. */
    public Envelope address(Envelope reply, String queue, String requestId) {
        String identity = String.join("\0", queue, requestId, toString(), Long.toString(Ids.hash(reply.body())));
        AMQP.BasicProperties properties = reply.properties()
                .builder()
                .deliveryMode(2)
                .appId(ReplyMessages.APP_ID)
                .messageId(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString())
                .correlationId(correlationId)
                .build();
        return new Envelope("", replyTo, properties, reply.body()).withHeader(TOKEN, token);
    }

    /** A short string that is not UTF-8 may have grown past the limit when the client read it. */
    private static @Nullable String usable(@Nullable String text) {
        return text == null || text.isEmpty() || !Names.fitsShortString(text) ? null : text;
    }
}
