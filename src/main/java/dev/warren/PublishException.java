package dev.warren;

import org.jspecify.annotations.Nullable;

/** A message is not known to be safe. */
public class PublishException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final PublishStatus status;
    private final @Nullable String id;

    public PublishException(PublishStatus status, @Nullable String id, String detail) {
        super(detail);
        this.status = status;
        this.id = id;
    }

    public PublishStatus status() {
        return status;
    }

    /** The id to repeat the message with, or null if it was refused before it had one. */
    public @Nullable String id() {
        return id;
    }
}
