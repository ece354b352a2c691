package dev.warren.client;

/** The message, or some of the batch, may have arrived. Repeat it under {@link #id}, and it takes effect once. */
public final class UnconfirmedException extends WarrenException {
    private static final long serialVersionUID = 1;

    private final String id;

    UnconfirmedException(String id, WarrenException why) {
        super(why.status(), why.problem(), "Unconfirmed: " + why.getMessage(), why.getCause());
        this.id = id;
    }

    /** The id of the message, or of the batch. */
    public String id() {
        return id;
    }
}
