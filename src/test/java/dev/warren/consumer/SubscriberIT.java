package dev.warren.consumer;

import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.LocalSupervisor;
import dev.warren.broker.UnackedDelivery;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Two proxies stand for two nodes of a cluster. */
class SubscriberIT {
    private static final Duration HOLD = Duration.ofMinutes(5);

    @Test
    void anIdleSubscriptionMovesToAnotherNode() throws IOException {
        try (TestBroker broker = new TestBroker();
                Proxy one = new Proxy(broker.port());
                Proxy other = new Proxy(broker.port());
                LocalSupervisor local =
                        new LocalSupervisor(broker.uriVia(one.port()) + "," + broker.uriVia(other.port()), null)) {
            local.manage("orders", Map.of());
            local.stepUntil(
                    () -> local.supervisor.brokerQueues("orders").stream().anyMatch(BrokerQueue::exists));
            BrokerQueue queue = local.supervisor.brokerQueues("orders").get(0);
            Proxy first = one.openConnections() > 0 ? one : other;
            Prefetch prefetch = new Prefetch(1, 1, HOLD, System.nanoTime());
            Subscriber subscriber = new Subscriber(queue, local.subscriptions, Runnable::run, prefetch, HOLD, true);
            PendingMessages pending = new PendingMessages(1, 1, any -> null);
            List<UnackedDelivery> received = new CopyOnWriteArrayList<>();
            long now = System.nanoTime();
            subscriber.subscribe(received::add, now);
            long later = now + Duration.ofSeconds(6).toNanos();
            assertThat(subscriber.endIfUnfit(true, false, pending, false, later))
                    .as("renewed with no other node to go to")
                    .isFalse();

            local.spares.step();
            assertThat(subscriber.endIfUnfit(true, false, pending, false, later))
                    .isTrue();
            first.silence();
            subscriber.subscribe(received::add, later);
            broker.publish("orders", "1", "{}");

            until(() -> received.size() == 1);
            first.refuse();
        }
    }
}
