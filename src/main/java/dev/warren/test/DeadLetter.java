package dev.warren.test;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A message that Warren has given up on.
 *
 * @param reason such as {@code permanent}, {@code exhausted} or {@code conflict}
 * @param error that of the last attempt
 * @param body as it was received
 */
public record DeadLetter(String messageId, String reason, String error, int attempts, byte[] body) {
    /** The body as UTF-8. */
    public String text() {
        return new String(body, UTF_8);
    }
}
