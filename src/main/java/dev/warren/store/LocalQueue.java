package dev.warren.store;

import dev.warren.config.QueueSettings;

/** A queue that this instance runs, as the registry sees it. */
public interface LocalQueue {
    /** Running totals since this instance started. */
    record Counts(long processed, long failed) {
        public static final Counts ZERO = new Counts(0, 0);
    }

    QueueSettings settings();

    /** False while the settings may still yield to what is registered, and so must not replace it. */
    boolean hasFinalSettings();

    /** The built-in handler's name, or where the application's handler is. */
    String handlerName();

    boolean groupCommit();

    Counts counts();

    QueueReport report();

    /** Takes over the ages in the last report of any instance. It is called before this instance's first is stored. */
    void continueFrom(QueueReport last);
}
