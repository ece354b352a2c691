package dev.warren.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.QueueSettings;
import dev.warren.testing.TestBroker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BrokerSupervisorIT {
    private final TestBroker broker = new TestBroker();
    private final LocalSupervisor local = new LocalSupervisor(broker.uri(), null);

    @AfterEach
    void close() {
        local.close();
        broker.close();
    }

    @Test
    void publishingWaitsForTheDeclarationsOnlyIfTheBrokerMayLackTheQueues() {
        local.manage("orders", Map.of());
        local.supervisor.step();
        assertThat(local.calls).contains("queueDeclare").endsWith("warren-publish");

        local.dropBothConnections();
        local.calls.clear();
        local.supervisor.step();
        assertThat(local.calls.indexOf("warren-publish")).isBetween(0, local.calls.indexOf("queueDeclare"));

        local.dropBothConnections();
        broker.with(channel -> channel.queueDelete(BrokerLayout.DEAD));
        local.calls.clear();
        local.supervisor.step();
        assertThat(local.calls).contains("queueDeclare").endsWith("warren-publish");
    }

    @Test
    void anAccountThatMayAskOnlyForItsOwnQueuesRunsThem() {
        String user = broker.virtualHost();
        String own = "orders|warren[.](dead|unreadable)";
        broker.with(channel -> channel.exchangeDeclare("shop", "topic", true));
        broker.with(channel -> channel.queueDeclare("theirs", true, false, false, null));
        broker.manage("PUT", "users/" + user, "{\"password\":\"secret\",\"tags\":\"\"}");
        try (LocalSupervisor restricted =
                new LocalSupervisor(broker.uri().replaceFirst("//.*@", "//" + user + ":secret@"), null)) {
            broker.manage(
                    "PUT",
                    "permissions/" + broker.virtualHost() + "/" + user,
                    "{\"configure\":\"^(%1$s)$\",\"write\":\"^(%1$s)$\",\"read\":\"^(%1$s|shop|theirs)$\"}"
                            .formatted(own));
            restricted.passivelyDeclarable = own;
            QueueTopology orders = restricted.manage("orders", Map.of("bindings", "shop:order.*"));
            QueueTopology theirs = restricted.manage("theirs", Map.of("declare", "false"));

            restricted.supervisor.step();

            assertThat(orders.problem()).isEmpty();
            assertThat(orders.mayHaveLeftovers()).isFalse();
            assertThat(theirs.problem()).isEmpty();
            assertThat(theirs.difference().orElseThrow()).contains("configure permission");
            broker.publish("shop", "order.placed", TestBroker.persistent().build(), "{}".getBytes(UTF_8));
            assertThat(broker.ready("orders")).isEqualTo(1);
        } finally {
            broker.manage("DELETE", "users/" + user, null);
        }
    }

    @Test
    void aNewQueueLimitsTheWaitForAConsumerOnALostNode() {
        local.manage("ledger", Map.of("ordered", "true"));
        local.supervisor.step();

        assertThat(broker.manage("GET", "queues/" + broker.virtualHost() + "/ledger", null)
                        .asJsonObject()
                        .getJsonObject("arguments")
                        .getInt("x-consumer-disconnected-timeout"))
                .isEqualTo(1_000);
    }

    @Test
    void queuesWithoutTheOptionalArgumentsAreStillWarrens() {
        declare("warren.unreadable", Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE));
        declare(
                "orders",
                Map.of(
                        "x-queue-type", "quorum",
                        "x-dead-letter-exchange", "warren.dead",
                        "x-dead-letter-strategy", "at-least-once",
                        "x-overflow", "reject-publish",
                        "x-delivery-limit", 20));
        QueueTopology orders = local.manage("orders", Map.of());

        local.supervisor.step();

        assertThat(orders.difference()).isEmpty();
        assertThat(orders.brokerQueues()).singleElement().matches(BrokerQueue::declaredByWarren);
        assertThat(local.supervisor.deadLetterQueues()).allMatch(BrokerQueue::declaredByWarren);
    }

    @Test
    void manyQueuesAreReadyAfterOneStepAndCostFewChannels() {
        List<QueueTopology> queues = IntStream.range(0, 40)
                .mapToObj(i -> local.manage("queue-" + i, Map.of()))
                .toList();

        local.supervisor.step();

        assertThat(queues).allMatch(queue -> queue.problem().isEmpty());
        assertThat(local.channelsOpened).hasValueLessThan(12);
        local.stepUntil(() -> queues.stream().noneMatch(QueueTopology::mayHaveLeftovers));
        local.channelsOpened.set(0);

        local.dropConnection();
        local.supervisor.step();

        assertThat(local.channelsOpened).hasValue(1);
    }

    @Test
    void queuesThatAreMissingAreAskedForAFewAtATime() {
        List<QueueTopology> queues = IntStream.range(0, 20)
                .mapToObj(i -> local.manage("queue-" + i, Map.of("declare", "false")))
                .toList();
        local.supervisor.step();
        declare("queue-19", Map.of());

        local.stepUntil(() -> {
            local.channelsOpened.set(0);
            local.supervisor.checkSoon();
            local.supervisor.step();
            assertThat(local.channelsOpened).hasValueLessThanOrEqualTo(4);
            return queues.get(19).problem().isEmpty();
        });
    }

    @Test
    void shardsThatAnotherInstanceAddsAreConsumedToo() {
        QueueTopology orders = local.manage("orders", Map.of());
        local.supervisor.step();
        declare(BrokerLayout.shard("orders", 0), Map.of());
        declare(BrokerLayout.shard("orders", 1), Map.of());

        orders.registered(QueueSettings.of("orders", Map.of("shards", "2")));
        local.supervisor.rebindSoon();
        local.supervisor.step();

        assertThat(orders.brokerQueues()).hasSize(3).allMatch(BrokerQueue::exists);
    }

    @Test
    void aQueueThatVanishesWithItsMessagesSaysSo() {
        QueueTopology orders = local.manage("orders", Map.of());
        local.supervisor.step();
        broker.publish("orders", "1", "{}");
        local.supervisor.checkSoon();
        local.supervisor.step();

        broker.with(channel -> channel.queueDelete("orders"));
        local.supervisor.checkSoon();
        local.supervisor.step();

        assertThat(orders.problem()).isEmpty();
        assertThat(orders.difference().orElseThrow()).contains("found missing", "1 messages");
    }

    private void declare(String queue, Map<String, Object> arguments) {
        broker.with(channel -> channel.queueDeclare(queue, true, false, false, arguments));
    }
}
