package dev.warren.chaos;

import dev.warren.chaos.Message.Fate;
import dev.warren.chaos.MessageBatch.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Makes a seed's messages, and deals them out to producers. A key belongs to one producer, which fixes its order. */
final class Workload {
    private static final List<Way> PRODUCERS =
            List.of(Way.SINGLE, Way.SINGLE, Way.SINGLE, Way.BATCH, Way.BATCH, Way.PACK, Way.AMQP, Way.AMQP_TO_SHARDS);

    private static final int KEYS_A_PRODUCER = 40;

    private final Random random;
    private final int total;
    private int made;

    private Workload(long seed, int total) {
        this.random = new Random(seed);
        this.total = total;
    }

    /** For each producer, its batches in order. The numbers run from 0. */
    static List<List<MessageBatch>> of(long seed, int messages) {
        Workload workload = new Workload(seed, messages);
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
        Way way = PRODUCERS.get(producer);
        String queue = queue();
        int size = way == Way.SINGLE ? 1 : Math.min(total - made, 1 + random.nextInt(KEYS_A_PRODUCER));
        int firstKey = random.nextInt(KEYS_A_PRODUCER);
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            // Warren keeps a key's order within a request. An AMQP producer has to await the key's last confirm itself.
            int key = (firstKey + (way.isHttp() ? random.nextInt(8) : i)) % KEYS_A_PRODUCER;
            messages.add(
                    new Message(made++, queue, queue.equals(Message.ORDERED) ? producer + "-" + key : null, fate()));
        }
        return new MessageBatch(way, messages);
    }

    private String queue() {
        int percent = random.nextInt(100);
        return percent < 50
                ? Message.SQL
                : percent < 75 ? Message.ORDERED : percent < 88 ? Message.OUTBOX : Message.EACH;
    }

    private Fate fate() {
        int permille = random.nextInt(1000);
        return permille < 1
                ? Fate.FAILS_ALWAYS
                : permille < 3 ? Fate.HOPELESS : permille < 13 ? Fate.FAILS_ONCE : Fate.SUCCEEDS;
    }
}
