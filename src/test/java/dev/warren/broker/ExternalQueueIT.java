package dev.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A queue with {@code handler=dead-letters} stays its application's. */
class ExternalQueueIT {
    private static final Map<String, String> KEYS = Map.of("handler", "dead-letters");

    @Test
    void anExistingOneIsUsedAsItIsAndAnAbsentOneCanStillBeDeclaredByItsApplication() {
        try (TestBroker broker = new TestBroker();
                LocalSupervisor local = new LocalSupervisor(broker.uri(), null)) {
            broker.with(channel -> {
                channel.queueDeclare("classic", true, false, false, Map.of("x-max-priority", 3));
                channel.queueDeclare(
                        "quorum", true, false, false, Map.of("x-queue-type", "quorum", "x-delivery-limit", 1));
                return channel.queueDeclare("stream", true, false, false, Map.of("x-queue-type", "stream"));
            });
            broker.publish("quorum", "kept", "{}");
            QueueTopology classic = local.manage("classic", KEYS);
            QueueTopology quorum = local.manage("quorum", KEYS);
            QueueTopology absent = local.manage("absent", KEYS);
            QueueTopology stream = local.manage("stream", KEYS);

            local.supervisor.step();

            for (QueueTopology queue : new QueueTopology[] {classic, quorum, absent}) {
                assertThat(queue.problem()).isEmpty();
                assertThat(queue.difference()).isEmpty();
                assertThat(queue.brokerQueues())
                        .singleElement()
                        .matches(one -> one.exists() && !one.declaredByWarren());
            }
            assertThat(broker.take("quorum").getEnvelope().isRedeliver()).isFalse();
            broker.with(channel -> channel.queueDeclare("absent", true, false, false, null));
            assertThat(stream.problem().orElseThrow()).contains("is a stream");
            assertThat(stream.brokerQueues()).isEmpty();
        }
    }
}
