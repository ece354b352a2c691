package dev.warren.consumer;

/**
 * Passes on to the shards what other producers send to a sharded queue by its name or its bindings, where the broker
 * cannot see the key. A delivery is acked once the shard has confirmed it.
 */
final class ShardRouter implements Processor {
    static final int PREFETCH = 250;

    private record Passing(InHand delivery, Envelope envelope, @Nullable String line) {}

    private final QueueSettings queue;
    private final Sender sender;
    private List<Passing> waiting = new ArrayList<>();

    ShardRouter(QueueSettings queue, Sender sender) {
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
                String key = Identity.keyIfAny(message, queue);
                Envelope routed = Transit.passedOn(message).withRoute(Layout.shardExchange(queue.name()), Layout.shardRoutingKey(key));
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
                waiting.stream().map(Passing::envelope).toList(), waiting.stream().map(Passing::line).toList());
        List<Passing> left = new ArrayList<>();
        for (int i = 0; i < confirms.size(); i++) {
            if (confirms.get(i).accepted()) {
                waiting.get(i).delivery().settleOne(Reply.ACK);
            } else {
                left.add(waiting.get(i));
            }
        }
        waiting = left;
        return confirms.stream().filter(confirm -> !confirm.accepted()).findFirst().map(confirm -> "A shard takes no messages. " + confirm.detail());
    }

    @Override
    public void forgetUnstarted() {
        waiting.clear();
    }

    /** A pack's members may belong to different shards. One that is corrupt goes on whole, to become a dead letter. */
    private List<Envelope> messages(Envelope envelope) {
        try {
            return Pack.isPack(envelope) && CopyMark.of(envelope) == null ? Pack.open(envelope, Identity.keyHeader(queue)) : List.of(envelope);
        } catch (UnreadableMessage corrupt) {
            return List.of(envelope);
        }
    }
}
