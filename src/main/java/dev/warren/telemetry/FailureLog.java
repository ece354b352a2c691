package dev.warren.telemetry;

import dev.warren.message.Texts;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Logs each cause of failure when it first occurs, and then once a minute with a count. An exception is logged with its
 * classes and frames but without its messages, which may quote a body or a secret.
 */
public final class FailureLog {
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    private static final int MAX_ENTRIES_PER_INTERVAL = 20;
    private static final int MAX_LINE = 2_000;
    private static final int MAX_REMEMBERED_CAUSES = 1_000;

    private static final class Occurrences {
        Instant nextEntry = Instant.MIN;
        long unlogged;
    }

    private final Logger logger;
    private final InstantSource clock;
    private final Map<List<Object>, Occurrences> causes = new HashMap<>();
    private Instant intervalEnd = Instant.MIN;
    private int entries;

    public FailureLog(Logger logger) {
        this(logger, InstantSource.system());
    }

    FailureLog(Logger logger, InstantSource clock) {
        this.logger = logger;
        this.clock = clock;
    }

    /**
     * Logs the failure unless its cause was logged in the last minute.
     *
     * @param subject what failed, such as a message's id; it does not make a cause a new one
     * @param cause in words that quote no body and no secret
     */
    public synchronized void log(String subject, String cause, @Nullable Throwable thrown) {
        Instant now = clock.instant();
        if (!now.isBefore(intervalEnd)) {
            intervalEnd = now.plus(INTERVAL);
            entries = 0;
        }
        if (causes.size() >= MAX_REMEMBERED_CAUSES) {
            causes.clear();
        }
        Occurrences seen =
                causes.computeIfAbsent(List.of(cause, thrown == null ? "" : origin(thrown)), key -> new Occurrences());
        if (now.isBefore(seen.nextEntry) || entries == MAX_ENTRIES_PER_INTERVAL) {
            seen.unlogged++;
            return;
        }
        String others = seen.unlogged == 0 ? "" : " (and " + seen.unlogged + " more like it)";
        Throwable redacted = thrown == null ? null : new Redacted(Texts.causes(thrown));
        logger.log(Level.WARNING, Texts.forLog(subject) + ": " + Texts.forLog(cause) + others, redacted);
        entries++;
        seen.unlogged = 0;
        seen.nextEntry = now.plus(INTERVAL);
    }

    /**
     * For development: logs the failure every time, and with its messages. The stack trace is a part of the text, as
     * Liberty's console leaves out that of a log record.
     */
    public void logInFull(String subject, String cause, @Nullable Throwable thrown) {
        StringWriter text = new StringWriter().append(Texts.forLog(subject) + ": " + cause + "\n");
        if (thrown != null) {
            thrown.printStackTrace(new PrintWriter(text));
        }
        // A body must not steer the terminal, or pass for a log entry of its own.
        logger.warning(text.toString()
                .lines()
                .map(line -> Texts.clip(line, MAX_LINE).replaceAll("[\\p{Cc}&&[^\t]]", " "))
                .collect(Collectors.joining("\n    ")));
    }

    /** The innermost exception's class, and where it was thrown. */
    private static String origin(Throwable thrown) {
        Throwable root = Texts.rootCause(thrown);
        StackTraceElement[] frames = root.getStackTrace();
        return kind(root) + (frames.length == 0 ? "" : " " + frames[0]);
    }

    private static String kind(Throwable thrown) {
        return thrown.getClass().getName()
                + (thrown instanceof SQLException sql ? " (SQLSTATE " + sql.getSQLState() + ")" : "");
    }

    @SuppressWarnings("OverrideThrowableToString") // it prints as the original's class
    private static final class Redacted extends Exception {
        private static final long serialVersionUID = 1;

        Redacted(List<Throwable> chain) {
            super(kind(chain.get(0)), chain.size() == 1 ? null : new Redacted(chain.subList(1, chain.size())));
            setStackTrace(chain.get(0).getStackTrace());
        }

        @Override
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
