package dev.warren.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.Grant;
import dev.warren.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AccessTest {
    private final Access access = access(
            "shop.role=admin",
            "shop.queues=orders",
            "shop.exchanges=*",
            "finance.role=viewer",
            "finance.queues=invoices",
            "billing.role=publisher",
            "billing.password=s3cret",
            "kim.role=viewer");

    @Test
    void eachGrantKeepsItsOwnRole() {
        Caller both = access.external("ann", List.of("Shop", "finance", "staff"));

        both.checkChange("orders");
        both.checkRead("invoices");
        assertThatThrownBy(() -> both.checkChange("invoices")).hasMessageContaining("\"invoices\"");
        assertThatThrownBy(() -> both.checkPublish("invoices")).isInstanceOf(Problem.class);
        assertThat(both.asAdmin().readable().queues()).containsExactly("orders");
    }

    @Test
    void aUsersNameFindsItsGrantButNoBuiltInRole() {
        assertThat(labels("KIM")).containsExactly("kim");
        assertThat(labels("\u212Aim"))
                .as("the Kelvin sign, whose lower case is k")
                .isEmpty();
        assertThat(labels("admin")).isEmpty();
        assertThat(labels("ann", "admin")).containsExactly("admin");
    }

    @Test
    void aGrantWithAPasswordNeedsThatPassword() {
        assertThat(labels("billing", "billing")).isEmpty();
        assertThat(access.user("billing", "S3cret")).isEmpty();
        assertThat(access.user("kim", "")).isEmpty();
        assertThat(access.user("Billing", "s3cret").map(Caller::user)).contains("billing");
    }

    @Test
    void anExchangeThatLeadsStraightIntoAQueueNeedsThatQueue() {
        Caller shop = access.external("ann", List.of("shop"));

        for (String exchange : List.of("", "amq.default", "%s.shards")) {
            shop.checkPublish(exchange.formatted("orders"), "orders");
            assertThatThrownBy(() -> shop.checkPublish(exchange.formatted("invoices"), "invoices"))
                    .hasMessageContaining("queue \"invoices\"");
        }
    }

    private List<String> labels(String user, String... groups) {
        return access.external(user, List.of(groups)).grants().stream()
                .map(Grant::label)
                .toList();
    }

    private static Access access(String... lines) {
        Map<String, String> keys = new HashMap<>(Map.of("warren.broker.uri", "amqp://127.0.0.1"));
        for (String line : lines) {
            String[] parts = line.split("=", 2);
            keys.put("warren.access." + parts[0], parts[1]);
        }
        return new Access(Settings.read(keys.keySet(), keys::get, Set.of()));
    }
}
