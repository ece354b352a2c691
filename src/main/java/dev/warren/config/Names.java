package dev.warren.config;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The rules for names in the broker. */
public final class Names {
    /** AMQP's limit, in bytes, for names, routing keys and most properties. */
    public static final int SHORT_STRING = 255;

    private Names() {}

    /** Whether a queue or exchange is Warren's own. */
    public static boolean reserved(String name) {
        return name.startsWith("warren.");
    }

    public static boolean fitsShortString(String text) {
        return text.getBytes(UTF_8).length <= SHORT_STRING;
    }

    /** Leaves room for the names that Warren derives from a queue's. */
    public static boolean usable(String name) {
        return !name.isEmpty()
                && name.getBytes(UTF_8).length <= 200
                && !reserved(name)
                && name.chars().noneMatch(Character::isISOControl);
    }
}
