package dev.warren.test;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Stands for a handler's transaction, so that a {@link RecordingOutbox} forgets what a failed attempt did. */
final class TestTransaction implements AutoCloseable {
    private static final ThreadLocal<@Nullable TestTransaction> CURRENT = new ThreadLocal<>();

    private final Deque<Runnable> undo = new ArrayDeque<>();

    /** Begins it on this thread. */
    TestTransaction() {
        CURRENT.set(this);
    }

    /** Null while a test calls its bean directly. */
    static @Nullable TestTransaction current() {
        return CURRENT.get();
    }

    static void onRollback(Runnable action) {
        TestTransaction transaction = CURRENT.get();
        if (transaction != null) {
            transaction.undo.push(action);
        }
    }

    void commit() {
        undo.clear();
    }

    @Override
    public void close() {
        CURRENT.remove();
        undo.forEach(Runnable::run);
    }
}
