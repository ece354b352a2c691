package dev.warren.doctor;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A physical queue in Warren's virtual host, as Warren would declare it.
 *
 * @param arguments null for a queue that Warren uses and does not declare
 */
record ExpectedQueue(String name, boolean durable, @Nullable Map<String, Object> arguments) {
    /** The queue and its shards. */
    static Stream<ExpectedQueue> of(QueueSettings queue, Map<String, Object> arguments) {
        return BrokerLayout.physicalNames(queue).stream()
                .map(name ->
                        new ExpectedQueue(name, !queue.shape().exclusive(), queue.ownedByWarren() ? arguments : null));
    }
}
