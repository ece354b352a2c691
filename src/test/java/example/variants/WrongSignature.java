package example.variants;

import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;

/** Stops start-up. */
@ApplicationScoped
public class WrongSignature {
    @Handles("variant")
    public String answer(String question) {
        return question;
    }
}
