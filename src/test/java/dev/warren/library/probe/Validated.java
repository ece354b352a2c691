package dev.warren.library.probe;

import dev.warren.Delivery;
import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Each way to constrain a body. The methods write what they were given under their queue's name. */
@ApplicationScoped
public class Validated {
    public record Line(@NotBlank String article) {}

    public record Purchase(@Positive long amount, List<@Valid Line> lines) {}

    @Inject
    Notes notes;

    @Handles("plain")
    public void plain(Delivery<Purchase> purchase) {
        notes.write("plain", purchase.body().toString());
    }

    @Handles("valid")
    public void valid(@Valid Purchase purchase) {
        notes.write("valid", purchase.toString());
    }

    @Handles("several")
    public void several(@Size(max = 2) List<Purchase> purchases) {
        notes.write("several", purchases.toString());
    }

    @Incoming("checked")
    public void checked(Purchase purchase) {
        notes.write("checked-channel", purchase.toString());
    }

    @Incoming("counted")
    public void counted(@Positive Long count) {
        notes.write("counted", count.toString());
    }
}
