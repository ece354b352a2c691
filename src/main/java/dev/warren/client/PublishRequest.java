package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.warren.MessageTypes;
import dev.warren.OutboundMessage;
import dev.warren.ReplyException;
import dev.warren.ReplyException.Reason;
import dev.warren.binding.BodyCodec;
import dev.warren.message.ContentEncoding;
import dev.warren.message.Envelope;
import dev.warren.message.Ids;
import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonObject;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.MediaType;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One publish request, and the exception for each way that it can fail. Only {@link WarrenClient} makes one. */
public final class PublishRequest {
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern PLAIN = Pattern.compile("(?![ %])[ -~]*(?<! )");

    /** Warren's answers that leave nothing in any queue. */
    private static final Set<String> NOTHING_SENT =
            Set.of("invalid", "too-large", "reserved", "no-exchange", "unroutable", "not-sent");

    final String path;
    final Map<String, String> headers = new LinkedHashMap<>();
    final byte[] body;
    final String contentType;

    /** Warren's answer, if that was no success. {@link ResponseMapper} sets it. */
    volatile @Nullable WarrenException refusal;

    /** Warren's answer, if that was a success and Warren waited for the outcome. {@link ResponseMapper} sets it. */
    volatile @Nullable Waited waited;

    record Waited(int status, @Nullable String contentType) {}

    private final String id;

    private PublishRequest(String id, String path, OutboundMessage message) {
        this.id = id;
        this.path = path;
        contentType = requireNonNullElse(BodyCodec.contentType(message), MediaType.WILDCARD);
        try {
            body = BodyCodec.encode(message);
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
        header("Idempotency-Key", '"' + id.replaceAll("[\"\\\\]", "\\\\$0") + '"');
    }

    static PublishRequest of(OutboundMessage message) {
        String path = message.exchange().isEmpty()
                ? "/queues/" + encode(message.routingKey()) + "/messages"
                : "/exchanges/" + encode(message.exchange()) + "/messages?routingKey=" + encode(message.routingKey());
        String id = requireNonNullElseGet(message.id(), () -> Ids.next().toString());
        PublishRequest request = new PublishRequest(id, path, message);
        request.header("Content-Encoding", message.contentEncoding());
        request.header("Warren-Key", message.key());
        request.header("Warren-Type", message.type());
        request.header("Warren-Correlation-Id", message.correlationId());
        request.header("Warren-Priority", message.priority());
        request.header("Warren-TTL", message.ttl());
        Duration delay = message.delay();
        request.header("Warren-Delay", delay);
        request.header("Warren-Deliver-At", delay == null ? message.deliverAt() : null);
        message.headers().forEach((name, value) -> {
            if (!(value instanceof String) || !HEADER_NAME.matcher(name).matches()) {
                throw request.invalid("Over HTTP a header has a plain name and a text value, which "
                        + Texts.forLog(name) + " has not.");
            }
            request.header("Warren-Header-" + name, value);
        });
        return request;
    }

    static PublishRequest waiting(OutboundMessage message, Duration timeout) {
        PublishRequest request = of(message);
        if (!message.exchange().isEmpty()) {
            throw request.invalid("Over HTTP a request goes to a queue, not to an exchange.");
        }
        request.header("Prefer", "wait=" + Math.max(1, timeout.toSeconds() + Integer.signum(timeout.toNanosPart())));
        return request;
    }

    static PublishRequest ofBatch(String queue, String id, List<BatchItem> items, boolean packed) {
        PublishRequest request = new PublishRequest(
                id, "/queues/" + encode(queue) + "/batches?pack=" + packed, OutboundMessage.toQueue(queue, items));
        List<Class<?>> classes = items.stream()
                .<Class<?>>map(item -> item.body().getClass())
                .distinct()
                .toList();
        if (classes.stream().map(MessageTypes::of).distinct().count() == 1) {
            request.header("Warren-Type", MessageTypes.of(classes.get(0)).orElse(null));
        } else if (classes.stream().anyMatch(type -> MessageTypes.declared(type).isPresent())) {
            throw request.invalid("A batch has one type, and its items differ in their @MessageType.");
        }
        return request;
    }

    /** Returns the answer, if that confirms every message. */
    JsonObject sendWith(WarrenClient client) {
        JsonObject answer = JsonText.objectOrEmpty(new String(post(client), UTF_8));
        if (!answer.containsKey("id") && !answer.containsKey("results")) {
            throw unexpectedAnswer();
        }
        return answer;
    }

    @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive
    <R> @Nullable R replyFrom(WarrenClient client, Class<R> type) {
        byte[] reply = post(client);
        Waited answer = waited;
        if (answer == null) {
            throw unexpectedAnswer();
        }
        if (answer.status() == 202) {
            throw new ReplyException(Reason.NOT_FINISHED, id, "The request is safe, but no reply has come yet.");
        }
        if (answer.status() == 204 || type == byte[].class) {
            return answer.status() == 204 ? null : (R) reply;
        }
        try {
            String text = Texts.decode(reply, Envelope.charset(answer.contentType(), ContentEncoding.of(null)));
            return (R) (type == String.class ? text : BodyCodec.decodeJson(text, type));
        } catch (UnreadableMessage | CharacterCodingException e) {
            throw new ReplyException(Reason.UNREADABLE, id, "The reply cannot be read. " + e.getMessage());
        }
    }

    private byte[] post(WarrenClient client) {
        try {
            MediaType.valueOf(contentType);
        } catch (IllegalArgumentException e) {
            throw invalid("The content type is malformed.");
        }
        try {
            return requireNonNullElse(client.post(this), new byte[0]);
        } catch (RuntimeException e) {
            WarrenException refused = refusal;
            if (refused != null && refused.problem().equals("failed")) {
                throw new ReplyException(Reason.FAILED, id, String.valueOf(refused.getMessage()));
            }
            throw refused != null
                    ? classify(refused)
                    : e instanceof ProcessingException failure ? classify(failure) : e;
        }
    }

    private UnconfirmedException unexpectedAnswer() {
        return new UnconfirmedException(
                id, new WarrenException(200, ResponseMapper.UNEXPECTED, "The answer is not Warren's.", null));
    }

    WarrenException classify(WarrenException refusal) {
        // A queue that refuses for want of a leader may have the message, and so may others behind the same exchange.
        boolean certain = NOTHING_SENT.contains(refusal.problem())
                || (refusal.status() / 100 == 4
                        && !refusal.problem().equals(ResponseMapper.PARTLY_SENT)
                        && refusal.status() != 429);
        return certain ? new NotSentException(id, refusal) : new UnconfirmedException(id, refusal);
    }

    WarrenException classify(ProcessingException failure) {
        boolean neverConnected = Texts.causes(failure).stream()
                .anyMatch(cause -> cause instanceof ConnectException
                        || cause instanceof NoRouteToHostException
                        || cause instanceof UnknownHostException);
        String reason = Texts.reason(failure);
        return neverConnected
                ? new NotSentException(id, new WarrenException(0, "unreachable", reason, failure))
                : new UnconfirmedException(id, new WarrenException(0, "no-answer", reason, failure));
    }

    private void header(String name, @Nullable Object value) {
        if (value == null) {
            return;
        }
        String text = value.toString();
        if (text.chars().anyMatch(Character::isISOControl) || !Texts.wellFormed(text)) {
            throw invalid("The header " + name + " has a control character, or half of a surrogate pair.");
        }
        // The HTTP client turns what is not ASCII into question marks, and spaces at either end would be dropped.
        headers.put(name, PLAIN.matcher(text).matches() ? text : "%\"" + encode(text) + '"');
    }

    private NotSentException invalid(String detail) {
        return new NotSentException(id, new WarrenException(0, "invalid", detail, null));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
