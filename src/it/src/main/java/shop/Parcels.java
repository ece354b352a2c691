package shop;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.Outage;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import java.net.ConnectException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Calls the carrier. During an outage the queue waits, and its messages spend no attempts. */
@ApplicationScoped
public class Parcels {
    static final String QUEUE = "parcels";

    @Inject
    @ConfigProperty(name = "carrier.url")
    Optional<URI> carrier;

    @Handles(value = QUEUE, outage = ConnectException.class)
    public void ship(Delivery<Parcel> parcel) {
        URI url = carrier.orElseThrow(() -> new Outage("CARRIER_URL is not set"));
        try (Client client =
                ClientBuilder.newBuilder().readTimeout(30, TimeUnit.SECONDS).build()) {
            // The call is outside the transaction, so it may be repeated, but always with this id.
            client.target(url)
                    .request()
                    .header("Idempotency-Key", parcel.id())
                    .post(Entity.json(parcel.body()), String.class);
        }
    }
}
