package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.Ids;
import dev.warren.message.Texts;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One failure, cut to a size and form that the database cannot refuse. */
public record FailedAttempt(String error, @Nullable String stackTrace, Duration took) {
    private static final int MAX_ERROR = 2_000;
    private static final int MAX_TRACE = 32_000;

    public FailedAttempt {
        error = Texts.withoutSqlCodes(Texts.clip(error, MAX_ERROR));
        stackTrace = stackTrace == null ? null : Texts.clip(stackTrace, MAX_TRACE);
    }

    public static FailedAttempt of(String error, @Nullable Throwable cause, Duration took) {
        if (cause == null) {
            return new FailedAttempt(error, null, took);
        }
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        // Line by line, so that a huge message leaves room for the frames.
        return new FailedAttempt(
                error,
                trace.toString()
                        .lines()
                        .map(line -> Texts.clip(line, MAX_ERROR))
                        .collect(Collectors.joining("\n")),
                took);
    }

    /** The error's first line with its particulars left out, which is the same for all failures with one cause. */
    public static String cause(String error) {
        return ErrorGrouping.of(error);
    }

    static long causeGroup(String queue, Reason reason, String error) {
        return Ids.hash((queue + '\0' + reason.word() + '\0' + cause(error)).getBytes(UTF_8));
    }
}
