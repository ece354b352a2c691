package dev.warren.client;

/** No queue has the message. {@link #problem} tells whether it is worth another try. */
public final class NotSentException extends WarrenException {
    private static final long serialVersionUID = 1;

    private final String id;

    NotSentException(String id, WarrenException why) {
        super(why.status(), why.problem(), "Not sent: " + why.getMessage(), why.getCause());
        this.id = id;
    }

    /** The id of the message, or of the batch. */
    public String id() {
        return id;
    }
}
