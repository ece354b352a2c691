package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.BrokerLayout;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Texts;
import dev.warren.store.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and why the broker gave up on a message, from its latest {@code x-death} entry.
 *
 * @param envelope with the route by which it came to that queue
 */
record XDeathHeader(String queue, Envelope envelope, KnownOutcome outcome) {
    static XDeathHeader of(Envelope envelope) {
        Map<?, ?> entry = latestEntry(envelope.headers().get("x-death"));
        String queue = requireNonNullElse(Headers.text(entry.get("queue")), BrokerLayout.DEAD);
        return new XDeathHeader(
                BrokerLayout.logicalName(Texts.clip(queue, 255)),
                envelope.withRoute(
                        requireNonNullElse(Headers.text(entry.get("exchange")), envelope.exchange()),
                        requireNonNullElse(Headers.text(first(entry.get("routing-keys"))), envelope.routingKey())),
                outcome(String.valueOf(Headers.text(entry.get("reason")))));
    }

    /** A message that was moved back from {@code warren.unreadable} has entries for Warren's own queues too. */
    private static Map<?, ?> latestEntry(@Nullable Object header) {
        for (Object entry : header instanceof List<?> entries ? entries : List.of()) {
            if (entry instanceof Map<?, ?> table
                    && !Arrays.asList(BrokerLayout.DEAD, BrokerLayout.UNREADABLE)
                            .contains(Headers.text(table.get("queue")))) {
                return table;
            }
        }
        return Map.of();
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
