package dev.warren.handler.email;

import java.io.IOException;
import java.time.Instant;

/** What the user logs in with: a password, or an access token. */
interface SmtpSecret {
    String get(Instant deadline) throws IOException;

    /** The server has refused a login. */
    default void refused() {}

    default void close() {}
}
