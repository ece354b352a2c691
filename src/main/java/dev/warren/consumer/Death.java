package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.BrokerLayout;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Texts;
import dev.warren.store.Reason;
import java.util.List;
import java.util.Map;

/**
 * Where and why the broker gave up on a message, from its latest {@code x-death} entry.
 *
 * @param envelope with the route by which it came to that queue
 */
record Death(String queue, Envelope envelope, Finding finding) {
    static Death of(InHand delivery) {
        Envelope envelope = delivery.received().envelope();
        Map<?, ?> entry = envelope.headers().get("x-death") instanceof List<?> entries
                        && !entries.isEmpty()
                        && entries.get(0) instanceof Map<?, ?> latest
                ? latest
                : Map.of();
        String queue = BrokerLayout.logicalName(
                Texts.clip(requireNonNullElse(Headers.text(entry.get("queue")), BrokerLayout.DEAD), 255));
        Object routingKey = entry.get("routing-keys") instanceof List<?> keys && !keys.isEmpty() ? keys.get(0) : null;
        return new Death(
                queue,
                envelope.withRoute(
                        requireNonNullElse(Headers.text(entry.get("exchange")), envelope.exchange()),
                        requireNonNullElse(Headers.text(routingKey), envelope.routingKey())),
                finding(String.valueOf(Headers.text(entry.get("reason")))));
    }

    private static Finding finding(String reason) {
        return switch (reason) {
            case "expired" -> Finding.dead(Reason.EXPIRED, "The message expired in the queue before it was handled.");
            case "delivery_limit" ->
                Finding.dead(
                        Reason.DELIVERY_LIMIT,
                        "The broker delivered the message as often as the queue allows, and got no ack.");
            case "maxlen" -> Finding.dead(Reason.REJECTED, "The broker dropped the message from a full queue.");
            default -> Finding.dead(Reason.REJECTED, "A consumer rejected the message.");
        };
    }
}
