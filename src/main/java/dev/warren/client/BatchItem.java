package dev.warren.client;

import org.jspecify.annotations.Nullable;

/**
 * One message of a batch.
 *
 * @param body sent as JSON, whatever its type
 */
public record BatchItem(@Nullable String id, @Nullable String key, Object body) {
    public static BatchItem of(Object body) {
        return new BatchItem(null, null, body);
    }
}
