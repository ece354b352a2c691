package dev.warren.doctor;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that one caller at a time loads, and that all share until it is too old. */
final class Cached<T> {
    private final Duration life;
    private final Supplier<T> loader;
    private @Nullable T value;
    private long loadedAt;

    Cached(Duration life, Supplier<T> loader) {
        this.life = life;
        this.loader = loader;
    }

    synchronized T get() {
        if (value == null || System.nanoTime() - loadedAt > life.toNanos()) {
            value = loader.get();
            // Counted from the end, so that a slow broker gets its rest too.
            loadedAt = System.nanoTime();
        }
        return value;
    }
}
