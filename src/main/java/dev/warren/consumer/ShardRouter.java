package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.warren.PublishStatus;
import dev.warren.broker.BrokerLayout;
import dev.warren.broker.BrokerQueue;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.UnackedDelivery;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.config.QueueSettings;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import dev.warren.message.TransitHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes on to the shards what other producers send to a sharded queue by its name or its bindings, where the broker
 * cannot see the key. A delivery is acked once the shard has confirmed it.
 */
final class ShardRouter implements Processor {
    static final int BATCH = 250;

    private final QueueSettings queue;
    private final ConfirmingSender sender;
    private final Supplier<List<BrokerQueue>> brokerQueues;

    ShardRouter(QueueSettings queue, ConfirmingSender sender, Supplier<List<BrokerQueue>> brokerQueues) {
        this.queue = queue;
        this.sender = sender;
        this.brokerQueues = brokerQueues;
    }

    /** A pack's members may belong to different shards. A replayed pack goes on whole, to close its held row. */
    List<ReceivedMessage> open(UnackedDelivery delivery) {
        Envelope envelope = delivery.envelope();
        return Pack.isPack(envelope) && CopyMark.of(envelope) == null
                ? Packs.open(delivery, envelope, queue, null)
                : Packs.unopened(delivery);
    }

    @Override
    public BatchResult process(List<ReceivedMessage> batch, BatchRun run) {
        List<Envelope> routed = new ArrayList<>();
        List<@Nullable String> orderKeys = new ArrayList<>();
        for (ReceivedMessage message : batch) {
            String key = MessageIdentity.keyIfAny(message.envelope(), queue);
            routed.add(TransitHeaders.passedOn(message.envelope(), message.generatedId())
                    .withRoute(BrokerLayout.shardExchange(queue.name()), BrokerLayout.shardRoutingKey(key)));
            orderKeys.add(queue.ordered() ? key : null);
        }
        List<Confirm> confirms = sender.sendInOrder(routed, orderKeys, () -> true);
        List<ReceivedMessage> unsent = new ArrayList<>();
        String cause = null;
        for (int i = 0; i < batch.size(); i++) {
            Confirm confirm = confirms.get(i);
            if (confirm.accepted()) {
                batch.get(i).delivery().settleMessage(AckAction.ACK);
            } else if (canNeverBeSent(confirm) && brokerQueues.get().get(0).declaredByWarren()) {
                batch.get(i).delivery().settleMessage(AckAction.REJECT);
            } else {
                unsent.add(batch.get(i));
                cause = requireNonNullElse(cause, "A shard takes no messages. " + confirm.detail());
            }
        }
        return cause == null ? BatchResult.done(batch.size()) : BatchResult.waiting(unsent, cause);
    }

    /** Taking deliveries that cannot be passed on would, in the end, bring them to the broker's delivery limit. */
    Optional<String> probe() {
        Integer limit = queue.shape().maxLength();
        return sender.problem()
                .or(() -> brokerQueues.get().stream()
                        .skip(1)
                        .filter(shard -> limit != null && shard.ready() >= limit)
                        .findFirst()
                        .map(shard -> "The shard " + shard.name() + " is full"));
    }

    private static boolean canNeverBeSent(Confirm confirm) {
        return confirm.status() == PublishStatus.INVALID || confirm.status() == PublishStatus.TOO_LARGE;
    }
}
