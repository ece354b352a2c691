package dev.warren.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.chaos.MessageAudit.Reply;
import dev.warren.chaos.app.Handlers;
import dev.warren.testing.Api;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The producers, which repeat each batch until it is accepted, and the operator who replays and discards dead letters. */
final class Traffic implements AutoCloseable {
    private static final long PAUSE_MILLIS = 100;

    private final ChaosEnvironment environment;
    private final List<Api> instances;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> producers = new ArrayList<>();
    private final Map<Long, Message> accepted = new ConcurrentHashMap<>();
    private final Map<String, Long> repeats = new ConcurrentSkipListMap<>();
    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    private final AtomicLong produced = new AtomicLong();
    private volatile LongSupplier released = () -> 0;

    Traffic(ChaosEnvironment environment, List<List<MessageBatch>> workload) {
        this.environment = environment;
        instances =
                environment.instances.stream().map(one -> one.server().api()).toList();
        workload.forEach(batches -> producers.add(threads.submit(() -> produce(batches))));
        producers.add(threads.submit(this::operate));
    }

    /** Lets the numbers below {@code atOnce} go at full speed, and those from there to {@code end} evenly over that time. */
    void release(long atOnce, long end, Duration time) {
        long start = System.nanoTime();
        released = () ->
                atOnce + (long) ((end - atOnce) * Math.min(1, (System.nanoTime() - start) / (double) time.toNanos()));
    }

    /** Sends one more batch, through that instance alone. */
    CompletableFuture<?> send(MessageBatch batch, Api instance) {
        return CompletableFuture.runAsync(
                () -> {
                    try (ProducerClient producerClient =
                            new ProducerClient(environment.cluster, threads, replies::add)) {
                        deliver(producerClient, batch, List.of(instance));
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                },
                threads);
    }

    Collection<Message> accepted() {
        return accepted.values();
    }

    boolean hasAccepted(Message message) {
        return accepted.containsKey(message.number());
    }

    List<Reply> replies() {
        return List.copyOf(replies);
    }

    /** Reads the replies to AMQP requests that wait in the broker. */
    void collectReplies() {
        environment.cluster.broker().with(channel -> {
            CountDownLatch left = new CountDownLatch((int) channel.messageCount(ChaosQueue.REPLIES));
            channel.basicQos(1000);
            channel.basicConsume(
                    ChaosQueue.REPLIES,
                    (tag, reply) -> {
                        boolean failed = String.valueOf(
                                        reply.getProperties().getHeaders().get("warren-reply"))
                                .equals(Reply.FAILED);
                        replies.add(new Reply(
                                Long.parseLong(reply.getProperties().getCorrelationId()),
                                failed ? Reply.FAILED : new String(reply.getBody(), UTF_8)));
                        channel.basicAck(reply.getEnvelope().getDeliveryTag(), false);
                        left.countDown();
                    },
                    tag -> {});
            return left.await(1, TimeUnit.MINUTES);
        });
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

    private Void produce(List<MessageBatch> batches) throws InterruptedException {
        try (ProducerClient producerClient = new ProducerClient(environment.cluster, threads, replies::add)) {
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

    /** Replays in bulk what a replay fixes, and discards the rest, as a dead letter holds up its key until a person acts. */
    private Void operate() throws InterruptedException {
        Ledger ledger = new Ledger(environment.postgres);
        for (int turn = 0; ; turn++) {
            Thread.sleep(5 * PAUSE_MILLIS);
            Api api = instances.get(turn % instances.size());
            try {
                boolean replay = false;
                for (JsonObject letter :
                        api.get("/api/dead-letters").expect(200).items()) {
                    if (letter.getString("error").contains(Handlers.UNTIL_REPLAYED)) {
                        replay = true;
                    } else if (!Ledger.ONWARD_QUEUES.contains(letter.getString("queue"))) {
                        ledger.aboutToDiscard(Long.parseLong(letter.getString("messageId")));
                        api.post("/api/dead-letters/" + letter.getString("id") + "/discard", "");
                    }
                }
                if (replay) {
                    api.post("/api/replays", "{\"text\":\"" + Handlers.UNTIL_REPLAYED + "\"}");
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
