package dev.warren.handler.sql;

/** A value cannot be stored as it was meant. The message completes a sentence that begins with the field's name. */
final class InvalidValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InvalidValueException(String predicate) {
        super(predicate, null, false, false);
    }
}
