package dev.warren.store;

import com.rabbitmq.client.AMQP;
import dev.warren.message.Headers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A message's AMQP properties and headers, as values that JSON and a page can hold. */
final class DisplayedProperties {
    private DisplayedProperties() {}

    static Map<String, Object> properties(AMQP.BasicProperties all) {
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

    static Map<String, @Nullable Object> table(Map<?, ?> table) {
        Map<String, @Nullable Object> shown = new TreeMap<>();
        table.forEach((name, value) -> shown.put(String.valueOf(name), value(value)));
        return shown;
    }

    private static @Nullable Object value(@Nullable Object value) {
        if (value instanceof Map<?, ?> table) {
            return table(table);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(DisplayedProperties::value).toList();
        }
        return value instanceof Boolean || (value instanceof Number number && Double.isFinite(number.doubleValue()))
                ? value
                : Headers.text(value);
    }
}
