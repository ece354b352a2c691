package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The application in src/it, which ./warren new writes. */
abstract class ExampleCases {
    private final Api shop = servers.shopApi();
    private final Api console = servers.stock.api();

    @Test
    void anOrderIsAnsweredAndPaidAndWaitsForTheCarrier() {
        eventually(() -> console.get("/api/queues/orders").expect(200));
        servers.carrier.stop();
        Api.Answer reply = console.post(
                "/api/queues/orders/messages", "{\"orderId\": 1, \"amountCents\": 1250}", "Prefer", "wait=20");
        assertThat(reply.expect(200).json().getString("state")).isEqualTo("PLACED");
        console.awaitState("order-events", "payment-due-1", "scheduled");

        shop.post("/api/orders/1/payment", "").expect(200);
        shop.post("/api/orders/1/payment", "").expect(409);
        eventually(() -> assertThat(console.queue("parcels").getString("state")).isEqualTo("waiting"));
        assertThat(servers.database.number("select count(*) from warren.held where message_id = 'payment-due-1'"))
                .isZero();
        servers.carrier.start();

        eventually(() -> assertThat(servers.carrier.calls())
                .extracting(call -> new String(call.body(), UTF_8))
                .containsOnlyOnce("{\"orderId\":1}"));
        assertThat(shop.get("/api/orders/1").json().getString("state")).isEqualTo("PAID");
    }

    @Test
    void aWrongAddressLogsNoStackTrace() {
        for (String path : List.of("/api/orders/404", "/api/orders/none", "/api/none")) {
            shop.get(path).expect(404);
        }
        assertThat(servers.shop.log()).doesNotContainPattern("CWPMI2006W.*\\s+jakarta.ws.rs.NotFoundException");
    }

    @Test
    void itsOwnIntegrationTestsPass() throws IOException {
        Map<String, String> services = Map.of(
                "WARREN_BROKER_URI", servers.broker.uri(),
                "WARREN_DB_URL", servers.database.url(),
                "WARREN_DB_USER", servers.database.user(),
                "WARREN_DB_PASSWORD", servers.database.password(),
                "HTTP_PORT", Integer.toString(servers.shop.port()));

        assertThat(servers.build.maven(servers.build.shop, services, "failsafe:integration-test", "failsafe:verify"))
                .containsPattern("Tests run: [1-9].*ShopIT");
    }

    @Test
    void aFailedAttemptIsLoggedWithoutItsError() {
        servers.broker.publish("orders", "first-2", "{\"orderId\": 2, \"amountCents\": 1}");
        console.awaitState("orders", "first-2", "processed");
        servers.broker.publish("orders", "second-2", "{\"orderId\": 2, \"amountCents\": 2}");
        until(() -> servers.shop.log().contains("message second-2"));
        assertThat(servers.shop.log()).doesNotContain("with another amount");
    }
}
