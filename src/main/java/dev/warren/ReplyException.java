package dev.warren;

/** A request was sent, and no reply came of it that the caller can use. */
public class ReplyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        /** The request is a dead letter, and the exception's message is its error. */
        FAILED,
        /** The request is safe, and may still be handled. Repeat it with the same id to wait longer. */
        NOT_FINISHED,
        /** The request was handled, but its reply does not fit the class that was asked for. */
        UNREADABLE
    }

    private final Reason reason;
    private final String id;

    public ReplyException(Reason reason, String id, String detail) {
        super(detail);
        this.reason = reason;
        this.id = id;
    }

    public Reason reason() {
        return reason;
    }

    /** The request's message id. */
    public String id() {
        return id;
    }
}
