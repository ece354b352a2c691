package dev.warren.consumer;

import dev.warren.PublishStatus;
import dev.warren.broker.BrokerLayout;
import dev.warren.broker.BrokerQueue;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.config.QueueSettings;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import dev.warren.message.TransitHeaders;
import dev.warren.message.UnreadableMessage;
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
    static final int PREFETCH = 250;

    private record Passing(
            InHand delivery, Envelope envelope, @Nullable String line) {}

    private final QueueSettings queue;
    private final ConfirmingSender sender;
    private final Supplier<List<BrokerQueue>> lanes;
    private List<Passing> waiting = new ArrayList<>();

    ShardRouter(QueueSettings queue, ConfirmingSender sender, Supplier<List<BrokerQueue>> lanes) {
        this.lanes = lanes;
        this.queue = queue;
        this.sender = sender;
    }

    @Override
    public int appetite() {
        return PREFETCH;
    }

    @Override
    public void accept(List<InHand> deliveries) {
        for (InHand delivery : deliveries) {
            List<Envelope> messages = messages(delivery.received().envelope());
            delivery.expect(messages.size());
            for (Envelope message : messages) {
                String key = MessageIdentity.keyIfAny(message, queue);
                Envelope routed = TransitHeaders.passedOn(message)
                        .withRoute(BrokerLayout.shardExchange(queue.name()), BrokerLayout.shardRoutingKey(key));
                waiting.add(new Passing(delivery, routed, queue.ordered() ? key : null));
            }
        }
    }

    @Override
    public boolean busy() {
        return !waiting.isEmpty();
    }

    @Override
    public Optional<String> step() {
        List<Confirm> confirms = sender.sendInOrder(
                waiting.stream().map(Passing::envelope).toList(),
                waiting.stream().map(Passing::line).toList(),
                () -> true);
        List<Passing> left = new ArrayList<>();
        for (int i = 0; i < confirms.size(); i++) {
            if (confirms.get(i).accepted()) {
                waiting.get(i).delivery().settleOne(Reply.ACK);
            } else if (isHopeless(confirms.get(i)) && lanes.get().get(0).declaredByWarren()) {
                waiting.get(i).delivery().settleOne(Reply.REJECT);
            } else {
                left.add(waiting.get(i));
            }
        }
        waiting = left;
        return confirms.stream()
                .filter(confirm -> !confirm.accepted() && !left.isEmpty())
                .findFirst()
                .map(confirm -> "A shard takes no messages. " + confirm.detail());
    }

    /** Taking deliveries that cannot be passed on would, in the end, bring them to the broker's delivery limit. */
    @Override
    public Optional<String> probe() {
        Integer limit = queue.shape().maxLength();
        return sender.trouble()
                .or(() -> lanes.get().stream()
                        .skip(1)
                        .filter(shard -> limit != null && shard.ready() >= limit)
                        .findFirst()
                        .map(shard -> "The shard " + shard.name() + " is full"));
    }

    @Override
    public void forgetUnstarted() {
        waiting.clear();
    }

    private static boolean isHopeless(Confirm confirm) {
        return confirm.status() == PublishStatus.INVALID || confirm.status() == PublishStatus.TOO_LARGE;
    }

    /** A pack's members may belong to different shards. One that is corrupt goes on whole, to become a dead letter. */
    private List<Envelope> messages(Envelope envelope) {
        try {
            return Pack.isPack(envelope) && CopyMark.of(envelope) == null
                    ? Pack.open(envelope, MessageIdentity.keyHeader(queue))
                    : List.of(envelope);
        } catch (UnreadableMessage corrupt) {
            return List.of(envelope);
        }
    }
}
