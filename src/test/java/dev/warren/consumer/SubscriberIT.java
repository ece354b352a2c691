package dev.warren.consumer;

import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.LocalSupervisor;
import dev.warren.broker.UnackedDelivery;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.config.QueueSettings;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Idle subscriptions. Two proxies stand for two nodes of a cluster. */
class SubscriberIT {
    private static final Duration HOLD = Duration.ofMinutes(5);

    private final TestBroker broker = new TestBroker();
    private final Proxy one = new Proxy(broker.port());
    private final Proxy other = new Proxy(broker.port());
    private final LocalSupervisor local =
            new LocalSupervisor(broker.uriVia(one.port()) + "," + broker.uriVia(other.port()), null);
    private final List<UnackedDelivery> received = new CopyOnWriteArrayList<>();
    private Executor executor = Runnable::run;
    private long now = System.nanoTime();

    @AfterEach
    void close() throws IOException {
        try (broker;
                one;
                other) {
            local.close();
        }
    }

    @Test
    void oneToAQuorumQueueSoonMovesToAnotherNode() {
        Subscriber subscriber = subscribe(Map.of());
        Proxy first = one.openConnections() > 0 ? one : other;
        assertThat(endsAfter(6, subscriber)).as("with no other node to go to").isFalse();

        local.spares.step();
        assertThat(endsAfter(0, subscriber)).isTrue();
        first.silence();
        subscriber.subscribe(received::add, now);
        broker.publish("orders", "1", "{}");

        until(() -> received.size() == 1);
        first.refuse();
    }

    @Test
    void anotherApplicationsAutoDeleteQueueOutlivesTheRenewal() {
        broker.with(channel -> channel.queueDeclare("orders", true, false, true, null));
        Subscriber subscriber = subscribe(Map.of("declare", "false"));
        local.spares.step();
        assertThat(endsAfter(59, subscriber)).isFalse();

        assertThat(endsAfter(2, subscriber)).isTrue();

        assertThat(broker.consumers("orders")).isOne();
        broker.publish("orders", "1", "{}");
        until(() -> received.size() == 1);
    }

    @Test
    void anotherApplicationsAutoDeleteQueueKeepsItsMessagesWhenOneHasWaitedTooLong() {
        broker.with(channel -> channel.queueDeclare("orders", true, false, true, null));
        Subscriber subscriber = subscribe(Map.of("declare", "false"));
        broker.publish("orders", "1", "{}");
        broker.publish("orders", "2", "{}");
        until(() -> received.size() == 1);
        PendingMessages pending = new PendingMessages(1, 1, any -> null);
        pending.add(
                List.of(ReceivedMessage.of(received.get(0), 0, received.get(0).envelope(), null, null)));

        assertThat(subscriber.endIfUnfit(true, false, pending, false, now + 2 * HOLD.toNanos()))
                .isTrue();

        until(() -> received.size() == 2 && broker.ready("orders") == 1);
    }

    @Test
    void anotherApplicationsAutoDeleteQueueOutlivesAShortWaitButIsNotHeldForEver() {
        broker.with(channel -> channel.queueDeclare("orders", true, false, true, null));
        Subscriber subscriber = subscribe(Map.of("declare", "false"));
        PendingMessages none = new PendingMessages(1, 1, any -> null);
        subscriber.retire();

        subscriber.endIfUnfit(true, true, none, false, now + HOLD.toNanos() / 2);
        assertThat(broker.consumers("orders")).isOne();

        subscriber.endIfUnfit(true, true, none, false, now + HOLD.toNanos() * 2);
        assertThat(subscriber.isSubscribed()).isFalse();
    }

    @Test
    void theSpareConnectionKeepsItsSubscriptionWhenTheMainOneComesToItsNode() {
        Subscriber subscriber = subscribe(Map.of());
        Proxy first = one.openConnections() > 0 ? one : other;
        Proxy second = first.equals(one) ? other : one;
        local.spares.step();
        assertThat(endsAfter(6, subscriber)).isTrue();
        subscriber.subscribe(received::add, now);
        int connections = second.accepted();

        first.refuse();
        local.stepUntil(() -> second.accepted() >= connections + 2);
        local.spares.step();

        broker.publish("orders", "1", "{}");
        until(() -> received.size() == 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void manyLargeBodiesLowerThePrefetchAndNoneIsDeliveredTwice(String type) {
        Subscriber subscriber = holdManyLargeBodies(Map.of("type", type));

        assertThat(endsAfter(0, subscriber)).isFalse();

        int lowered = subscriber.prefetchPerWorker();
        assertThat(lowered).isBetween(60, 64);
        for (int i = 300; i < 400; i++) {
            broker.publish("orders", "id-" + i, "{}");
        }
        until(() -> received.size() == 300 + lowered && broker.ready("orders") == 100 - lowered);
        settleFirst(subscriber, 300 + lowered);
        // A quorum queue counts a cancelled consumer until its deliveries are settled.
        until(() -> received.size() == 400 && broker.consumers("orders") == 1);
        assertThat(received).noneMatch(UnackedDelivery::redelivered);
        assertThat(received)
                .extracting(delivery -> delivery.envelope().properties().getMessageId())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 400).mapToObj(i -> "id-" + i).toList());

        // Closing returns only what was not settled, so the acks for the first consumer's deliveries have counted.
        subscriber.endIfUnfit(false, false, new PendingMessages(1, 1, any -> null), false, now);
        until(() -> broker.consumers("orders") == 0 && broker.ready("orders") == 100 - lowered);
    }

    @Test
    void noMoreLargeBodiesAreTakenDuringAnOutage() {
        Subscriber subscriber = holdManyLargeBodies(Map.of());

        assertThat(subscriber.endIfUnfit(true, true, new PendingMessages(1, 1, any -> null), false, now))
                .isFalse();

        assertThat(subscriber.prefetchPerWorker()).isEqualTo(300);
    }

    @Test
    void aPauseDoesNotWaitForAChangeOfThePrefetch() {
        Subscriber subscriber = holdManyLargeBodies(Map.of());
        List<Runnable> unanswered = new ArrayList<>();
        executor = unanswered::add;
        endsAfter(0, subscriber);
        assertThat(unanswered).hasSize(1);

        assertThat(subscriber.endIfUnfit(false, false, new PendingMessages(1, 1, any -> null), false, now))
                .isTrue();

        assertThat(received).noneMatch(UnackedDelivery::isCurrent);
    }

    @Test
    void anotherApplicationsQueueKeepsItsConsumerWhateverItsBodies() {
        broker.with(channel -> channel.queueDeclare("orders", true, false, false, null));
        Subscriber subscriber = holdManyLargeBodies(Map.of("declare", "false"));

        assertThat(endsAfter(0, subscriber)).isFalse();

        assertThat(subscriber.prefetchPerWorker()).isEqualTo(300);
    }

    @Test
    void anOrderedQueueKeepsItsConsumerWhateverItsBodies() {
        Subscriber subscriber = holdManyLargeBodies(Map.of("ordered", "true"));

        assertThat(endsAfter(0, subscriber)).isFalse();

        assertThat(subscriber.prefetchPerWorker()).isEqualTo(300);
    }

    private Subscriber holdManyLargeBodies(Map<String, String> keys) {
        Subscriber subscriber = subscribe(keys, 300);
        String queue = local.supervisor.brokerQueues("orders").get(0).name();
        for (int i = 0; i < 300; i++) {
            broker.publish(queue, "id-" + i, " ".repeat(128 << 10));
        }
        until(() -> received.size() == 300);
        return subscriber;
    }

    private void settleFirst(Subscriber subscriber, int count) {
        IntStream.range(0, count).forEach(i -> received.get(i).settleMessage(AckAction.ACK));
        subscriber.flushAllAcks();
    }

    private Subscriber subscribe(Map<String, String> keys) {
        return subscribe(keys, 1);
    }

    private Subscriber subscribe(Map<String, String> keys, int prefetch) {
        local.manage("orders", keys);
        local.stepUntil(() -> local.supervisor.brokerQueues("orders").stream().anyMatch(BrokerQueue::exists));
        Subscriber subscriber = new Subscriber(
                local.supervisor.brokerQueues("orders").get(0),
                local.subscriptions,
                call -> executor.execute(call),
                new Prefetch(prefetch, 1, HOLD, now),
                HOLD,
                Renewal.of(QueueSettings.of("orders", keys)));
        now = System.nanoTime();
        subscriber.subscribe(received::add, now);
        return subscriber;
    }

    private boolean endsAfter(int seconds, Subscriber subscriber) {
        now += Duration.ofSeconds(seconds).toNanos();
        return subscriber.endIfUnfit(true, false, new PendingMessages(1, 1, any -> null), false, now);
    }
}
