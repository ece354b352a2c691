package dev.warren.testing.bodies;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.validation.constraints.Positive;
import java.util.List;

@ApplicationScoped
public class Parcels {
    public static class Parcel {
        @Positive
        public int weightGrams;
    }

    @Inject
    Outbox outbox;

    /** Passes the parcel on in the format that it came in, to the queue that its id names. */
    @Handles("parcels")
    public void forward(Delivery<Parcel> parcel) {
        outbox.send(OutboundMessage.toQueue(parcel.id(), parcel.body())
                .withContentType(parcel.contentType())
                .withContentEncoding("gzip"));
    }

    @Handles("texts")
    public void read(List<Delivery<String>> texts) {}
}
