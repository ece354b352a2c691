package dev.warren.publish;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import dev.warren.message.Envelope;
import org.jspecify.annotations.Nullable;

/** Turns "to this queue" into the way there, which for a sharded queue is its hash exchange. */
final class Routes {
    private Routes() {}

    static Envelope toShard(Envelope envelope, @Nullable QueueSettings queue, @Nullable String key) {
        if (queue == null || !queue.shape().sharded()) {
            return envelope;
        }
        return envelope.withRoute(BrokerLayout.shardExchange(queue.name()), BrokerLayout.shardRoutingKey(key));
    }
}
