package dev.warren.consumer;

import dev.warren.handler.Outcome;

/** Rolls back a transaction in which the handler did not succeed. */
final class HandlerFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Outcome outcome;
    private final RollbackPolicy.Cause rollbackCause;

    HandlerFailure(Outcome outcome) {
        this(outcome, RollbackPolicy.Cause.HANDLER_FAILED);
    }

    HandlerFailure(Outcome outcome, RollbackPolicy.Cause rollbackCause) {
        super(null, null, false, false);
        this.outcome = outcome;
        this.rollbackCause = rollbackCause;
    }

    Outcome outcome() {
        return outcome;
    }

    RollbackPolicy.Cause rollbackCause() {
        return rollbackCause;
    }
}
