package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warren.test.WarrenExtension;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The running application, with its real broker and database. */
class ShopIT {
    private static final String API = "http://127.0.0.1:" + System.getenv().getOrDefault("HTTP_PORT", "9081") + "/api";

    @RegisterExtension
    final WarrenExtension warren = new WarrenExtension();

    /** A new one for each test, as dev mode keeps its database between runs. */
    private final long orderId = ThreadLocalRandom.current().nextLong(1_000_000, 1_000_000_000_000L);

    @Test
    void anOrderThatIsNotPaidInTimeIsCancelled() throws Exception {
        warren.awaitProcessed("orders", warren.send("orders", new NewOrder(orderId, 1250)));

        warren.makeDue("order-events");
        warren.awaitProcessed("order-events", PaymentDue.messageId(orderId));

        assertTrue(call("GET", "").body().contains("CANCELLED"));
        assertEquals(409, call("POST", "/payment").statusCode());
    }

    @Test
    void paymentCancelsTheTimer() throws Exception {
        warren.makeDue("order-events"); // those of earlier orders
        warren.deliverTwice("orders", new NewOrder(orderId, 1250));

        assertEquals(200, call("POST", "/payment").statusCode());
        warren.awaitIdle("order-events");

        assertEquals(0, warren.makeDue("order-events"));
        assertTrue(call("GET", "").body().contains("PAID"));
    }

    private HttpResponse<String> call(String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(API + "/orders/" + orderId + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
