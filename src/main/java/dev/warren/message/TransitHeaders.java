package dev.warren.message;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import dev.warren.config.ValueSource;
import java.util.List;
import java.util.Map;

/** What is taken off a message when it arrives, and what must not go with it when it is sent again. */
public final class TransitHeaders {
    private TransitHeaders() {}

    /** The message as its producer sent it, without the marks of the trip. */
    public static Envelope arrived(Envelope envelope) {
        Map<String, Object> headers = envelope.headers();
        if (headers.isEmpty() || headers.keySet().stream().noneMatch(Headers::addedInTransit)) {
            return envelope;
        }
        Envelope clean = envelope.withoutHeaders(Headers::addedInTransit);
        if (headers.get(Headers.ROUTE) instanceof List<?> route && route.size() == 2) {
            return clean.withRoute(
                    requireNonNullElse(Headers.text(route.get(0)), ""),
                    requireNonNullElse(Headers.text(route.get(1)), ""));
        }
        return clean;
    }

    /**
     * A persistent copy that the broker takes from any account and routes nowhere else: {@code user_id} has to be the
     * sender's own, and {@code CC} names further queues.
     */
    private static Envelope resendable(Envelope envelope) {
        Envelope alone = envelope.withoutHeaders(name -> name.equals("CC") || name.equals("BCC"));
        AMQP.BasicProperties properties =
                alone.properties().builder().userId(null).deliveryMode(2).build();
        return envelope.withProperties(WireForm.decode(WireForm.encodeReceived(properties)));
    }

    /**
     * The copy of a held row. It has no expiry, as that was for the first trip. Headers that would leave no room in the
     * frame stay behind: the consumer reads them from the row.
     */
    public static Envelope copyOf(Envelope held, CopyMark mark) {
        Envelope copy = resendable(held);
        AMQP.BasicProperties.Builder properties = copy.properties().builder().expiration(null);
        if (hasLargeHeaders(copy)) {
            properties.headers(null);
        }
        return copy.withProperties(properties.build()).withHeader(Headers.COPY, mark.toString());
    }

    /** Another application's dead letter, with its record of failures and without the other marks of its trips. */
    public static Envelope failed(Envelope envelope) {
        return envelope.withoutHeaders(name -> Headers.addedInTransit(name) && !name.contains("-death"));
    }

    /** The replay of such a dead letter. It has no record of failures, so that its consumer starts afresh. */
    public static Envelope replayOf(Envelope held, CopyMark mark) {
        Envelope copy =
                resendable(held.withoutHeaders(FrameworkFailure.headersIn(held).or(Headers::addedInTransit)));
        return copy.withProperties(copy.properties().builder().expiration(null).build())
                .withHeader(Headers.COPY, mark.toString());
    }

    /** A copy for a shard, which remembers the route that it came by, and has an id so that a repeat is harmless. */
    public static Envelope passedOn(Envelope envelope, String idIfNone) {
        Envelope copy =
                resendable(envelope.withHeader(Headers.DELIVERY_COUNT, null).withHeader(Headers.ACQUIRED_COUNT, null));
        if (hasLargeHeaders(copy)) {
            return copy;
        }
        if (copy.value(ValueSource.MESSAGE_ID) == null) {
            copy = copy.withProperties(
                    copy.properties().builder().messageId(idIfNone).build());
        }
        return copy.withHeader(Headers.ROUTE, List.of(envelope.exchange(), envelope.routingKey()));
    }

    public static int passes(Envelope envelope) {
        return envelope.headers().get(Headers.PASSES) instanceof Integer passes ? Math.max(0, passes) : 0;
    }

    /** A copy for the back of the same queue, which keeps what the broker has recorded about it. */
    public static Envelope withOneMorePass(Envelope envelope) {
        return resendable(envelope).withHeader(Headers.PASSES, passes(envelope) + 1);
    }

    /** Whether the headers might outgrow a frame once the broker adds its own, which no client could then read. */
    public static boolean hasLargeHeaders(Envelope envelope) {
        return WireForm.encodeReceived(envelope.properties()).length > Headers.MAX_BYTES;
    }
}
