package dev.warren.publish;

import dev.warren.config.QueueSettings;
import dev.warren.message.Envelope;
import dev.warren.message.Ids;
import dev.warren.store.DueMessages;
import dev.warren.store.DueTime;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been checked and has its id.
 *
 * @param envelope addressed as the caller gave it, before any shard is chosen
 * @param queue the settings of the queue that it is addressed to, if Warren knows that queue
 */
public record PreparedMessage(
        String id,
        @Nullable String key,
        Envelope envelope,
        @Nullable QueueSettings queue,
        @Nullable DueTime dueAt) {
    public Envelope routed() {
        return QueueRouting.toQueue(envelope, queue, key);
    }

    /** What it shares with the messages that it must not overtake. A delayed one takes its place when it is due. */
    @Nullable
    String orderKey() {
        boolean orderMatters = key != null && dueAt == null && (queue == null || queue.ordered());
        return orderMatters
                ? envelope.exchange() + '\0' + (envelope.exchange().isEmpty() ? envelope.routingKey() : "") + '\0' + key
                : null;
    }

    public DueMessages.Scheduled scheduled() {
        String orderKey = orderKey();
        return new DueMessages.Scheduled(id, envelope, orderKey == null ? null : Ids.indexKey(orderKey), dueAt);
    }
}
