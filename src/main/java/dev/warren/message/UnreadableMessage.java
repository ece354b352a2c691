package dev.warren.message;

import dev.warren.PermanentFailure;

/** A message is not what its queue needs: not text, not JSON, or without its id or key. No retry can change that. */
public final class UnreadableMessage extends PermanentFailure {
    private static final long serialVersionUID = 1;

    public UnreadableMessage(String message) {
        super(message);
    }
}
