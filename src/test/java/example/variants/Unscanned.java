package example.variants;

import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;

/** Has a scope, but is put in a jar that CDI does not scan. */
@ApplicationScoped
public class Unscanned {
    @Handles("other-variant")
    public void handle(String body) {}
}
