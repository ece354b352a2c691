package dev.warren.operations;

import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.message.Texts;
import dev.warren.store.DatabaseException;
import dev.warren.store.Page;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Why a request was not carried out, with the same HTTP status in the API and the console. The message is for whoever
 * made the request, and may quote it.
 */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = Logger.getLogger(Problem.class.getName());

    private final int status;
    private final String word;

    /** The word is what API clients test, such as {@code not-found}. */
    public Problem(int status, String word, String detail) {
        super(Texts.clip(detail, 2_000), null, false, false);
        this.status = status;
        this.word = word;
    }

    /** The one mapping of exceptions. An unexpected one goes to the log, and not to the caller. */
    public static Problem of(Throwable thrown) {
        String detail = String.valueOf(thrown.getMessage());
        if (thrown instanceof Problem problem) {
            return problem;
        }
        if (thrown instanceof PublishException refused) {
            return of(refused.status(), detail);
        }
        if (thrown instanceof Page.InvalidCursorException) {
            return invalid(detail);
        }
        if (thrown instanceof DatabaseException) {
            return unavailable("The database cannot be used: " + detail);
        }
        LOG.log(Level.SEVERE, "A request failed", thrown);
        return new Problem(500, "internal", "Warren failed unexpectedly. The server's log has the cause.");
    }

    public static Problem of(PublishStatus status, String detail) {
        return new Problem(httpStatus(status), status.word(), detail);
    }

    /** For a request that the server turned away before it reached a resource. */
    public static Problem of(int status, String reasonPhrase) {
        return status == 400
                ? invalid("The request's path, query or headers are malformed.")
                : new Problem(status, reasonPhrase.toLowerCase(Locale.ROOT).replace(' ', '-'), reasonPhrase + ".");
    }

    public static int httpStatus(PublishStatus status) {
        return switch (status) {
            case ACCEPTED -> 202;
            case INVALID -> 400;
            case RESERVED -> 403;
            case NO_EXCHANGE, UNROUTABLE -> 404;
            case TOO_LARGE -> 413;
            case QUEUE_FULL -> 429;
            case NOT_SENT -> 503;
            case UNCONFIRMED -> 504;
        };
    }

    public static Problem invalid(String detail) {
        return of(PublishStatus.INVALID, detail);
    }

    /** {@code limitName} is the setting or rule that the limit comes from. */
    public static Problem tooLarge(String what, long limit, String limitName) {
        return of(
                PublishStatus.TOO_LARGE,
                what + " is larger than the limit of " + limit + " bytes (" + limitName + ").");
    }

    public static Problem notFound(String detail) {
        return new Problem(404, "not-found", detail);
    }

    static Problem notFound(String what, String id) {
        return notFound("There is no " + what + " \"" + Texts.clip(id, 300) + "\".");
    }

    /** It exists, but its state no longer allows the action. */
    public static Problem notOpen(String detail) {
        return new Problem(409, "not-open", detail);
    }

    static Problem unavailable(String detail) {
        return new Problem(503, "unavailable", detail);
    }

    public int status() {
        return status;
    }

    public String word() {
        return word;
    }

    /** The value of {@code Retry-After}; null if repeating the request is of no use. */
    public @Nullable Integer retryAfterSeconds() {
        return status == 429 || status == 503 ? 1 : null;
    }
}
