package dev.warren.doctor;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that one caller at a time loads, and that all share until it is too old. */
final class CachedValue<T> {
    private final Duration maxAge;
    private final Supplier<T> loader;
    private @Nullable T value;
    private long loadedAt;

    CachedValue(Duration maxAge, Supplier<T> loader) {
        this.maxAge = maxAge;
        this.loader = loader;
    }

    synchronized T get() {
        if (value == null || System.nanoTime() - loadedAt > maxAge.toNanos()) {
            value = loader.get();
            // Counted from the end, so that a slow broker gets a pause too.
            loadedAt = System.nanoTime();
        }
        return value;
    }
}
