package dev.warren;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message's body together with what is known about it. A retry or a replay shows the values of the first delivery.
 *
 * @param id the id that Warren deduplicates by, the same on every attempt; pass it on to other systems as their
 *     idempotency key
 * @param key the sharding and ordering key, if the message has one
 * @param attempt 1 at first, and one more after each recorded failure
 * @param headers unmodifiable; text is {@code String}, tables are {@code Map} and arrays are {@code List}
 * @param timestamp when the producer says that it sent the message, in whole seconds
 * @param userId the producer's broker account, if the producer named it; the broker has checked it. Null too if Warren
 *     passed the message on to a shard.
 */
public record Delivery<T>(
        T body,
        String queue,
        String id,
        @Nullable String key,
        int attempt,
        String exchange,
        String routingKey,
        @Nullable String contentType,
        @Nullable String type,
        @Nullable String correlationId,
        Map<String, @Nullable Object> headers,
        @Nullable String replyTo,
        @Nullable Instant timestamp,
        @Nullable String appId,
        @Nullable String userId) {}
