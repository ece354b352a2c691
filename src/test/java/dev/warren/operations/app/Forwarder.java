package dev.warren.operations.app;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/** Fails once, and then passes the message on through the outbox. */
@ApplicationScoped
public class Forwarder {
    @Inject
    Outbox outbox;

    @Handles("traced")
    public void forward(Delivery<String> delivery) {
        if (delivery.attempt() == 1) {
            throw new IllegalStateException("not yet: " + delivery.body());
        }
        outbox.send("hook", delivery.body());
    }
}
