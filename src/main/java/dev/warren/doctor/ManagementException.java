package dev.warren.doctor;

/** The management API returned no usable answer. The message is a sentence for the report, and has no login. */
final class ManagementException extends Exception {
    private static final long serialVersionUID = 1L;

    ManagementException(String why) {
        super(why);
    }

    String why() {
        return String.valueOf(getMessage());
    }
}
