package dev.warren.store;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * How a transaction really ended. One that is not known to have committed may have done so all the same, if the reply
 * to its commit was lost.
 *
 * @param cause null if it committed, or was marked for rollback without an exception
 * @param failedAtCommit whether the container threw, and not the work
 */
public record TransactionResult<T>(
        boolean committed, @Nullable T returned, @Nullable Throwable cause, boolean failedAtCommit) {

    /** What the work of a committed transaction returned. */
    public T value() {
        return requireNonNull(returned);
    }
}
