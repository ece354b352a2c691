package dev.warren.chaos;

import dev.warren.testing.Api;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The producers, which repeat each batch until it is accepted, and the operator who unblocks ordered keys. */
final class Traffic implements AutoCloseable {
    private static final Duration TRICKLE = Duration.ofSeconds(8);
    private static final long PAUSE_MILLIS = 100;

    private final ChaosEnvironment environment;
    private final List<Api> instances;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> producers = new ArrayList<>();
    private final Map<Long, Message> accepted = new ConcurrentHashMap<>();
    private final Map<String, Long> repeats = new ConcurrentSkipListMap<>();
    private final AtomicLong produced = new AtomicLong();
    private volatile LongSupplier released = () -> 0;

    Traffic(ChaosEnvironment environment, List<List<MessageBatch>> workload) {
        this.environment = environment;
        instances =
                environment.instances.stream().map(one -> one.server().api()).toList();
        workload.forEach(batches -> producers.add(inBackground(() -> produce(batches))));
        producers.add(inBackground(this::discardDeadLetters));
    }

    /** Lets the numbers below {@code atOnce} go at full speed, and those from there to {@code end} little by little. */
    void release(long atOnce, long end) {
        long start = System.nanoTime();
        released = () -> atOnce
                + (long) ((end - atOnce) * Math.min(1, (System.nanoTime() - start) / (double) TRICKLE.toNanos()));
    }

    /** Sends one more batch, through that instance alone. */
    Future<?> send(MessageBatch batch, Api instance) {
        return inBackground(() -> {
            try (ProducerClient producerClient = new ProducerClient(environment.cluster, threads)) {
                deliver(producerClient, batch, List.of(instance));
            }
            return null;
        });
    }

    Collection<Message> accepted() {
        return accepted.values();
    }

    /** How many of the workload's messages have been accepted. */
    long produced() {
        return produced.get();
    }

    /** How often a batch had to be sent again, by cause. */
    Map<String, Long> repeats() {
        return repeats;
    }

    /** Throws what a producer has died of, if one has. */
    void check() throws Exception {
        for (Future<?> producer : producers) {
            if (producer.isDone()) {
                producer.get();
            }
        }
    }

    private Future<?> inBackground(Callable<?> work) {
        return threads.submit(work);
    }

    private Void produce(List<MessageBatch> batches) throws InterruptedException {
        try (ProducerClient producerClient = new ProducerClient(environment.cluster, threads)) {
            for (MessageBatch batch : batches) {
                while (batch.first().number() >= released.getAsLong()) {
                    Thread.sleep(20);
                }
                deliver(producerClient, batch, instances);
                produced.addAndGet(batch.messages().size());
            }
        }
        return null;
    }

    private void deliver(ProducerClient producerClient, MessageBatch batch, List<Api> through)
            throws InterruptedException {
        for (int turn = batch.first().id().hashCode() >>> 1; ; turn++) {
            String answer = producerClient.send(batch, through.get(turn % through.size()));
            if (answer.equals(ProducerClient.ACCEPTED)) {
                batch.messages().forEach(message -> accepted.put(message.number(), message));
                return;
            }
            repeats.merge(answer, 1L, Long::sum);
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    /** A dead letter holds up its key until a person acts. */
    private Void discardDeadLetters() throws InterruptedException {
        Ledger ledger = new Ledger(environment.database());
        for (int turn = 0; ; turn++) {
            Thread.sleep(5 * PAUSE_MILLIS);
            Api api = instances.get(turn % instances.size());
            try {
                for (JsonObject letter : api.deadLetters(Message.ORDERED)) {
                    ledger.aboutToDiscard(Long.parseLong(letter.getString("messageId")));
                    api.post("/api/dead-letters/" + letter.getString("id") + "/discard", "");
                }
            } catch (java.io.UncheckedIOException | IllegalStateException | AssertionError outage) {
                if (threads.isShutdown()) {
                    return null;
                }
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
