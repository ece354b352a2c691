package dev.warren.operations;

import dev.warren.message.Texts;

/** A request that was not carried out. The message is for the person who made it, and may quote them. */
public abstract sealed class OperationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private OperationException(String message) {
        super(Texts.clip(message, 1_000), null, false, false);
    }

    /** There is no such queue, message or job. */
    public static final class NotFound extends OperationException {
        private static final long serialVersionUID = 1;

        NotFound(String message) {
            super(message);
        }
    }

    /** It exists, but its state no longer allows the action. */
    public static final class NotOpen extends OperationException {
        private static final long serialVersionUID = 1;

        NotOpen(String message) {
            super(message);
        }
    }

    /** The request itself is wrong. */
    public static final class Invalid extends OperationException {
        private static final long serialVersionUID = 1;

        Invalid(String message) {
            super(message);
        }
    }

    /** The database is known to be down. One that fails during the request gives a {@link DatabaseException}. */
    public static final class Unavailable extends OperationException {
        private static final long serialVersionUID = 1;

        Unavailable(String message) {
            super(message);
        }
    }

    /** The pause is stored, but a worker has not finished yet. */
    public static final class StillPausing extends OperationException {
        private static final long serialVersionUID = 1;

        StillPausing(String message) {
            super(message);
        }
    }
}
