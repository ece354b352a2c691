package dev.warren.doctor;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that one caller at a time loads, and that all share until it is too old. */
final class CachedValue<T> {

    private final Supplier<T> loader;
    private volatile @Nullable T value;
    private long loadedAt;

    CachedValue(Supplier<T> loader) {
        this.loader = loader;
    }

    /** Does not wait for a load. */
    Optional<T> last() {
        return Optional.ofNullable(value);
    }

    synchronized T get(Duration maxAge) {
        if (value == null || System.nanoTime() - loadedAt > maxAge.toNanos()) {
            value = loader.get();
            // Counted from the end, so that a slow broker gets a pause too.
            loadedAt = System.nanoTime();
        }
        return value;
    }
}
