package dev.warren.console;

import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.message.Texts;
import dev.warren.operations.OperationException;
import dev.warren.store.DatabaseException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A request that the console turns down, with the page that says why. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = Logger.getLogger(Refusal.class.getName());

    private final int status;

    Refusal(int status, String detail) {
        super(Texts.clip(detail, 2_000), null, false, false);
        this.status = status;
    }

    /** What was not foreseen goes to the log, and not to the page. */
    static Refusal of(RuntimeException thrown) {
        String detail = String.valueOf(thrown.getMessage());
        if (thrown instanceof Refusal refusal) {
            return refusal;
        }
        if (thrown instanceof OperationException refused) {
            return new Refusal(status(refused), detail);
        }
        if (thrown instanceof PublishException refused) {
            return refused.status() == PublishStatus.UNCONFIRMED
                    ? new Refusal(504, detail + " It may have arrived: repeat it with the id " + refused.id() + ".")
                    : new Refusal(
                            switch (refused.status()) {
                                case RESERVED -> 403;
                                case NO_EXCHANGE, UNROUTABLE -> 404;
                                case TOO_LARGE -> 413;
                                case QUEUE_FULL -> 429;
                                case NOT_SENT -> 503;
                                default -> 400;
                            },
                            detail);
        }
        if (thrown instanceof DatabaseException) {
            return new Refusal(503, "The database cannot be used: " + detail);
        }
        LOG.log(Level.SEVERE, "A console request failed", thrown);
        return new Refusal(500, "Warren failed unexpectedly. The server's log has the cause.");
    }

    private static int status(OperationException refused) {
        if (refused instanceof OperationException.NotFound) {
            return 404;
        }
        if (refused instanceof OperationException.NotOpen) {
            return 409;
        }
        if (refused instanceof OperationException.Unavailable) {
            return 503;
        }
        return refused instanceof OperationException.StillPausing ? 504 : 400;
    }

    int status() {
        return status;
    }

    String title() {
        return switch (status) {
            case 403 -> "Not allowed";
            case 404 -> "Not found";
            case 409 -> "That has changed meanwhile";
            case 413 -> "Too large";
            case 500 -> "Something went wrong";
            case 503 -> "Out of reach";
            case 504 -> "Not certain yet";
            default -> "That cannot be done";
        };
    }
}
