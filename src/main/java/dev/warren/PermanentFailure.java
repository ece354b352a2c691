package dev.warren;

/** Thrown by a handler when no retry can help. The transaction rolls back and the message becomes a dead letter. */
public class PermanentFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PermanentFailure(String message) {
        super(message);
    }

    public PermanentFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
