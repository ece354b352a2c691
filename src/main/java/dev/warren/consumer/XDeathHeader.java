package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.BrokerLayout;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Texts;
import dev.warren.store.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where and why the broker gave up on a message, from one entry of its {@code x-death} header.
 *
 * @param envelope with the route by which it came to that queue
 * @param delivered whether a consumer had it, and it did not only expire or overflow
 */
record XDeathHeader(String queue, Envelope envelope, KnownOutcome outcome, boolean delivered) {
    /** The latest entry. A message that was moved back from {@code warren.unreadable} has some for Warren's own queues. */
    static XDeathHeader of(Envelope envelope) {
        return entries(envelope)
                .filter(entry ->
                        !List.of(BrokerLayout.DEAD, BrokerLayout.UNREADABLE).contains(entry.queue()))
                .findFirst()
                .orElseGet(() -> read(envelope, Map.of()));
    }

    /** The latest first. */
    static Stream<XDeathHeader> entries(Envelope envelope) {
        List<?> entries = envelope.headers().get("x-death") instanceof List<?> list ? list : List.of();
        return entries.stream().map(entry -> read(envelope, entry instanceof Map<?, ?> table ? table : Map.of()));
    }

    private static XDeathHeader read(Envelope envelope, Map<?, ?> entry) {
        String queue = requireNonNullElse(Headers.text(entry.get("queue")), BrokerLayout.DEAD);
        String reason = String.valueOf(Headers.text(entry.get("reason")));
        return new XDeathHeader(
                BrokerLayout.logicalName(Texts.clip(queue, 255)),
                envelope.withRoute(
                        requireNonNullElse(Headers.text(entry.get("exchange")), envelope.exchange()),
                        requireNonNullElse(Headers.text(first(entry.get("routing-keys"))), envelope.routingKey())),
                outcome(reason),
                !reason.equals("expired") && !reason.equals("maxlen"));
    }

    private static @Nullable Object first(@Nullable Object value) {
        return value instanceof List<?> list && !list.isEmpty() ? list.get(0) : null;
    }

    private static KnownOutcome outcome(String reason) {
        return switch (reason) {
            case "expired" ->
                KnownOutcome.dead(Reason.EXPIRED, "The message expired in the queue before it was handled.");
            case "delivery_limit" ->
                KnownOutcome.dead(
                        Reason.DELIVERY_LIMIT,
                        "The broker delivered the message as often as the queue allows, and got no ack.");
            case "maxlen" -> KnownOutcome.dead(Reason.REJECTED, "The broker dropped the message from a full queue.");
            default -> KnownOutcome.dead(Reason.REJECTED, "A consumer rejected the message.");
        };
    }
}
