package example.variants;

import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;

/** Stops start-up. */
@ApplicationScoped
public class WrongSignature {
    @Handles("variant")
    public CompletableFuture<String> answer(String question) {
        return CompletableFuture.completedFuture(question);
    }
}
