package dev.warren.chaos;

import dev.warren.chaos.Message.Fate;
import dev.warren.chaos.MessageBatch.Way;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes a seed's messages, and deals them out to producers. A key belongs to one producer, which fixes its order. */
final class Workload {
    private static final List<Way> PRODUCERS =
            List.of(Way.SINGLE, Way.SINGLE, Way.SINGLE, Way.BATCH, Way.BATCH, Way.PACK, Way.AMQP, Way.AMQP_TO_SHARDS);

    private static final List<ChaosQueue> QUEUES = Stream.of(ChaosQueue.values())
            .flatMap(queue -> Collections.nCopies(queue.percent, queue).stream())
            .toList();

    private static final int KEYS_A_PRODUCER = ChaosQueue.ORDERED.largestBatch;

    private final Random random;
    private final int total;
    private final int batchDivisor;
    private int made;

    private Workload(long seed, int total, boolean smallBatches) {
        this.batchDivisor = smallBatches ? 5 : 1;
        this.random = new Random(seed);
        this.total = total;
    }

    /** For each producer, its batches in order. The numbers run from 0. */
    static List<List<MessageBatch>> of(long seed, int messages, boolean smallBatches) {
        Workload workload = new Workload(seed, messages, smallBatches);
        List<List<MessageBatch>> batches = new ArrayList<>();
        PRODUCERS.forEach(way -> batches.add(new ArrayList<>()));
        while (workload.made < messages) {
            for (int producer = 0; producer < PRODUCERS.size(); producer++) {
                int turns = PRODUCERS.get(producer) == Way.SINGLE ? 2 : 1;
                for (int turn = 0; turn < turns && workload.made < messages; turn++) {
                    batches.get(producer).add(workload.batch(producer));
                }
            }
        }
        return batches;
    }

    private MessageBatch batch(int producer) {
        ChaosQueue queue = QUEUES.get(random.nextInt(QUEUES.size()));
        // An HTTP batch has no way to ask for replies.
        Way way =
                queue == ChaosQueue.QUOTE && PRODUCERS.get(producer) != Way.SINGLE ? Way.AMQP : PRODUCERS.get(producer);
        int size =
                way == Way.SINGLE ? 1 : Math.min(total - made, 1 + random.nextInt(queue.largestBatch / batchDivisor));
        int firstKey = random.nextInt(KEYS_A_PRODUCER);
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            // Warren keeps a key's order within a request. An AMQP producer has to await the key's last confirm itself.
            int key = (firstKey + (way.isHttp() ? random.nextInt(1 + size / 2) : i)) % KEYS_A_PRODUCER;
            messages.add(
                    new Message(made++, queue, queue == ChaosQueue.ORDERED ? producer + "-" + key : null, fate(queue)));
        }
        return new MessageBatch(way, messages);
    }

    private Fate fate(ChaosQueue queue) {
        return switch (queue.isRemote() ? -1 : random.nextInt(1000)) {
            case 0 -> Fate.FAILS_ALWAYS;
            case 1 -> Fate.HOPELESS;
            // A requester would be told of the failure, and never of the replay.
            case 2 -> queue == ChaosQueue.QUOTE ? Fate.HOPELESS : Fate.NEEDS_REPLAY;
            case 3, 4, 5, 6 -> Fate.FAILS_ONCE;
            default -> Fate.SUCCEEDS;
        };
    }
}
