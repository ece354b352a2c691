package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.LongStringHelper;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the JSON message in which EasyNetQ wraps one that has failed. */
final class EasyNetQError {
    private static final String TYPE = "EasyNetQ.SystemMessages.Error";

    private EasyNetQError() {}

    /** Empty also if the original cannot be restored exactly, so that the wrapper is kept in its place. */
    static Optional<FrameworkFailure> unwrap(Envelope wrapper) {
        if (!requireNonNullElse(wrapper.properties().getType(), "").startsWith(TYPE)) {
            return Optional.empty();
        }
        try {
            JsonObject error = new JsonScanner(wrapper.text()).readAll().asJsonObject();
            String body = error.getString("Message");
            String exception = error.getString("Exception");
            Envelope original = new Envelope(
                    error.getString("Exchange"),
                    error.getString("RoutingKey"),
                    WireForm.decode(WireForm.encode(properties(error.getJsonObject("BasicProperties")))),
                    body.getBytes(UTF_8));
            // EasyNetQ has replaced the bytes of a binary body that are not UTF-8.
            return body.indexOf('\uFFFD') >= 0
                    ? Optional.empty()
                    : Optional.of(new FrameworkFailure(
                            error.getString("Queue", null),
                            original,
                            true,
                            exception.lines().findFirst().orElse(""),
                            exception));
        } catch (RuntimeException malformed) {
            return Optional.empty();
        }
    }

    /** The expiration and the user id are left out, as a replay has neither. */
    private static AMQP.BasicProperties properties(JsonObject json) {
        long seconds = json.get("Timestamp") instanceof JsonNumber number ? number.longValue() : 0;
        int priority = json.getInt("Priority", 0);
        return new AMQP.BasicProperties.Builder()
                .contentType(json.getString("ContentType", null))
                .contentEncoding(json.getString("ContentEncoding", null))
                .correlationId(json.getString("CorrelationId", null))
                .replyTo(json.getString("ReplyTo", null))
                .messageId(json.getString("MessageId", null))
                .type(json.getString("Type", null))
                .appId(json.getString("AppId", null))
                .priority(priority == 0 ? null : priority)
                .timestamp(seconds == 0 ? null : Date.from(Instant.ofEpochSecond(seconds)))
                .headers(json.get("Headers") instanceof JsonObject headers ? table(headers) : null)
                .build();
    }

    private static Map<String, Object> table(JsonObject json) {
        Map<String, Object> table = new LinkedHashMap<>();
        json.forEach((name, value) -> table.compute(name, (same, none) -> name.equals("$type") ? null : value(value)));
        return table;
    }

    /** .NET reads a text header as bytes, so it is in Base64. Each JSON library has its own way to add the type. */
    private static @Nullable Object value(JsonValue json) {
        if (json instanceof JsonObject object) {
            JsonValue typed = object.keySet().equals(Set.of("Type", "Value"))
                    ? object.get("Value")
                    : object.getOrDefault("$value", object.get("$values"));
            return typed == null ? table(object) : value(typed);
        }
        if (json instanceof JsonArray array) {
            return array.stream().map(EasyNetQError::value).toList();
        }
        if (json instanceof JsonString text) {
            return LongStringHelper.asLongString(Base64.getDecoder().decode(text.getString()));
        }
        if (json instanceof JsonNumber number) {
            if (!number.isIntegral()) {
                return number.doubleValue();
            }
            return number.longValue() == number.intValue() ? (Object) number.intValue() : (Object) number.longValue();
        }
        return JsonValue.NULL.equals(json) ? null : (Object) JsonValue.TRUE.equals(json);
    }
}
