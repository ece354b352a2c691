package example.variants;

import dev.warren.Handles;

/** Has no scope, so CDI does not discover it in an archive without {@code beans.xml}. */
public class NoScope {
    @Handles("variant")
    public void handle(String body) {}
}
