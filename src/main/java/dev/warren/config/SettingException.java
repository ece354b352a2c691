package dev.warren.config;

/** A mistake that only a person can fix, so it stops start-up. The message is the whole report: there is no trace. */
public final class SettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SettingException(String message) {
        super(message, null, false, false);
    }
}
