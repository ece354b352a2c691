package dev.warren.doctor;

import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.broker.LocalSupervisor;
import dev.warren.broker.QueueTopology;
import dev.warren.config.Destinations;
import dev.warren.doctor.Report.Severity;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Policies on every queue while nothing consumes, as when the database is down. */
class PolicyGuardIT {
    private final TestBroker broker = new TestBroker();

    @AfterEach
    void close() {
        broker.close();
    }

    @Test
    void withTheRightToSetPoliciesNothingIsLost() {
        try (LocalSupervisor local =
                new LocalSupervisor(broker.uri(), broker.managementUri().toString())) {
            PolicyGuard guard = new PolicyGuard(local.settings, local.supervisor);
            local.manage("shop/orders", Map.of());
            QueueTopology ledger = local.manage("ledger", Map.of("ordered", "true"));
            local.supervisor.step();
            policy("{\"message-ttl\":1,\"max-length\":50,\"overflow\":\"drop-head\",\"expires\":60000}");

            guard.step();
            for (int i = 0; i < 40; i++) {
                broker.publish("ledger", "waits-" + i, "{}");
                broker.publish("shop/orders", "expires-" + i, "{}");
                broker.publish("shop/orders", "expires-too-" + i, "{}");
            }

            until(() -> broker.ready("warren.dead") == 80);
            assertThat(broker.ready("ledger")).isEqualTo(40);
            local.stepUntil(() -> {
                guard.step();
                return ledger.difference().isEmpty();
            });

            broker.manage("DELETE", "policies/" + broker.virtualHost() + "/everything", null);
            guard.step();
            assertThat(policyNames())
                    .containsExactlyInAnyOrder("warren.guard.warren.dead", "warren.guard.warren.unreadable");
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "others have only one loopback address")
    void onTheStockPortsTheApiNeedsNoSetting() throws IOException {
        // An address for this run alone, since the ports are fixed.
        int own = broker.port();
        InetAddress host = InetAddress.getByAddress(new byte[] {127, 1, (byte) (own >> 8), (byte) own});
        try (Proxy amqp = new Proxy(broker.port(), host, 5672);
                Proxy api = new Proxy(broker.managementUri().getPort(), host, 15672);
                LocalSupervisor local = new LocalSupervisor(
                        broker.uriVia(amqp.port()).replace("127.0.0.1", host.getHostAddress()), null)) {
            PolicyGuard guard = new PolicyGuard(local.settings, local.supervisor);
            local.manage("orders", Map.of());
            local.supervisor.step();
            policy("{\"max-length\":10,\"overflow\":\"drop-head\"}");
            api.refuse();
            assertThat(guard.step()).as("while the guess has never worked").hasMinutes(1);
            assertThat(guard.step()).hasMinutes(2);

            api.restore();

            assertThat(guard.step()).hasSeconds(2);
            assertThat(policyNames()).contains("warren.guard.orders");
        }
    }

    @Test
    void aQueueThatAPolicyLimitsRefusesMoreAndDropsNothing() {
        try (LocalSupervisor local =
                new LocalSupervisor(broker.uri(), broker.managementUri().toString())) {
            local.manage("orders", Map.of());
            local.supervisor.step();
            policy("{\"max-length\":10,\"overflow\":\"drop-head\"}");
            new PolicyGuard(local.settings, local.supervisor).step();
            until(() -> broker.manage("GET", "queues/" + broker.virtualHost() + "/orders", null)
                    .asJsonObject()
                    .getString("policy", "")
                    .equals("warren.guard.orders"));

            int confirmed = broker.with(channel -> {
                channel.confirmSelect();
                int count = 0;
                for (int i = 0; i < 30; i++) {
                    channel.basicPublish("", "orders", TestBroker.persistent().build(), new byte[0]);
                    count += channel.waitForConfirms(60_000) ? 1 : 0;
                }
                return count;
            });

            assertThat(confirmed).isBetween(10, 29);
            assertThat(broker.ready("orders")).isEqualTo(confirmed);
            assertThat(broker.ready("warren.dead")).isZero();
        }
    }

    @Test
    void withoutThatRightTheRiskIsADifferenceAndACriticalFinding() {
        String user = broker.virtualHost();
        broker.manage("PUT", "users/" + user, "{\"password\":\"secret\",\"tags\":\"monitoring\"}");
        try (LocalSupervisor local = new LocalSupervisor(
                broker.uri(), broker.managementUri().toString().replaceFirst("//.*@", "//" + user + ":secret@"))) {
            broker.permit(user);
            policy("{\"message-ttl\":1}");
            broker.with(channel -> channel.queueDeclare("theirs", true, false, false, null));
            PolicyGuard guard = new PolicyGuard(local.settings, local.supervisor);
            QueueTopology orders = local.manage("orders", Map.of());
            QueueTopology theirs = local.manage("theirs", Map.of("declare", "false"));
            local.supervisor.step();
            broker.publish("orders", "1", "{}");

            // It expires from each queue in turn, and the last one keeps it.
            until(() -> broker.manage("GET", "queues/" + broker.virtualHost() + "/warren.unreadable", null)
                            .asJsonObject()
                            .getInt("messages_dlx", 0)
                    == 1);
            local.stepUntil(() -> {
                guard.step();
                return orders.difference().isPresent() && theirs.difference().isPresent();
            });

            assertThat(orders.difference().orElseThrow()).contains("\"warren.", "message-ttl");
            assertThat(theirs.difference().orElseThrow()).contains("\"theirs\"", "message-ttl");
            assertThat(policyNames()).containsExactly("everything");
            Report report = new Doctor(local.settings)
                    .examine(List.of(new ExpectedQueue("theirs", true, null)), Destinations.ALL);
            assertThat(Fixtures.findings(report, "queue-arguments"))
                    .hasSize(3)
                    .allMatch(finding -> finding.severity() == Severity.CRITICAL);
        } finally {
            broker.manage("DELETE", "users/" + user, null);
        }
    }

    private void policy(String definition) {
        broker.manage(
                "PUT",
                "policies/" + broker.virtualHost() + "/everything",
                "{\"pattern\":\".*\",\"definition\":" + definition + "}");
    }

    private List<String> policyNames() {
        return broker.manage("GET", "policies/" + broker.virtualHost(), null)
                .asJsonArray()
                .getValuesAs((JsonObject policy) -> policy.getString("name"));
    }
}
