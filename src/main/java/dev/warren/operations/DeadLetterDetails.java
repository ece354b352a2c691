package dev.warren.operations;

import com.rabbitmq.client.AMQP;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.store.HeldRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A message that is or was a dead letter.
 *
 * @param editedSize of the body that an operator gave it; null if it has none
 * @param key null unless its queue is ordered
 * @param properties the AMQP properties that are set, by names such as {@code contentType}
 * @param headers each value is text, a finite number, a boolean, null, or a list or map of those
 */
public record DeadLetterDetails(
        DeadLetter letter,
        @Nullable Long editedSize,
        @Nullable String key,
        String exchange,
        String routingKey,
        Map<String, Object> properties,
        Map<String, @Nullable Object> headers,
        List<Attempt> attempts) {

    static DeadLetterDetails read(ResultSet row, List<Attempt> attempts) throws SQLException {
        Envelope envelope = HeldRow.envelope(row, new byte[0]);
        return new DeadLetterDetails(
                DeadLetter.read(row),
                row.getObject("edited_size", Long.class),
                row.getBytes("order_key") == null ? null : BlockedKeys.shown(row.getBytes("order_key")),
                envelope.exchange(),
                envelope.routingKey(),
                properties(envelope.properties()),
                shown(envelope.headers()),
                attempts);
    }

    private static Map<String, Object> properties(AMQP.BasicProperties all) {
        Map<String, Object> set = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> put = (name, value) -> set.compute(name, (same, none) -> value);
        put.accept("messageId", all.getMessageId());
        put.accept("contentType", all.getContentType());
        put.accept("contentEncoding", all.getContentEncoding());
        put.accept("type", all.getType());
        put.accept("correlationId", all.getCorrelationId());
        put.accept("replyTo", all.getReplyTo());
        put.accept("timestamp", Headers.text(all.getTimestamp()));
        put.accept("deliveryMode", all.getDeliveryMode());
        put.accept("priority", all.getPriority());
        put.accept("expiration", all.getExpiration());
        put.accept("userId", all.getUserId());
        put.accept("appId", all.getAppId());
        return set;
    }

    private static Map<String, @Nullable Object> shown(Map<?, ?> table) {
        Map<String, @Nullable Object> shown = new TreeMap<>();
        table.forEach((name, value) -> shown.put(String.valueOf(name), shownValue(value)));
        return shown;
    }

    private static @Nullable Object shownValue(@Nullable Object value) {
        if (value instanceof Map<?, ?> table) {
            return shown(table);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(DeadLetterDetails::shownValue).toList();
        }
        return value instanceof Boolean || (value instanceof Number number && Double.isFinite(number.doubleValue()))
                ? value
                : Headers.text(value);
    }
}
