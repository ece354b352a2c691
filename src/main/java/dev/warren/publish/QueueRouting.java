package dev.warren.publish;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import dev.warren.message.Envelope;
import org.jspecify.annotations.Nullable;

/** Turns a message for a queue into the one that is published, as the queue's settings require. */
final class QueueRouting {
    private QueueRouting() {}

    /**
     * A sharded queue is reached through its hash exchange. A message for an ordered queue loses its priority and
     * expiry, since either would let one message overtake another.
     *
     * @param queue null if the message is for an exchange, or for a queue that Warren does not know
     */
    static Envelope toQueue(Envelope envelope, @Nullable QueueSettings queue, @Nullable String key) {
        if (queue == null) {
            return envelope;
        }
        Envelope routed = queue.ordered()
                ? envelope.withProperties(envelope.properties()
                        .builder()
                        .priority(null)
                        .expiration(null)
                        .build())
                : envelope;
        return queue.shape().sharded()
                ? routed.withRoute(BrokerLayout.shardExchange(queue.name()), BrokerLayout.shardRoutingKey(key))
                : routed;
    }
}
