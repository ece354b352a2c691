package dev.warren.runtime;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Keeps the log working while Warren stops. On SIGTERM the JDK removes and closes the root's handlers, one by one. This
 * one comes last, and puts the server's back.
 */
final class ShutdownLogHandler extends Handler {
    private final Logger root = Logger.getLogger("");
    private final Handler[] servers = root.getHandlers();

    void install() {
        root.addHandler(this);
    }

    void remove() {
        root.removeHandler(this);
    }

    @Override
    public void close() {
        for (Handler handler : servers) {
            root.addHandler(handler);
        }
        install(); // the JDK goes over the root more than once
    }

    @Override
    public void publish(LogRecord entry) {}

    @Override
    public void flush() {}
}
