package dev.warren.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.warren.chaos.MessageBatch.Way;
import dev.warren.testing.Waiting;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Times how long it takes until every queue works, by sending new messages. They are accounted for like any other. */
final class Probe {
    static final Duration LIMIT = Duration.ofMinutes(3);

    /** Enough that a shard is left out less than once in 5,000 probes. */
    private static final int KEYS = 24;

    private final Traffic traffic;
    private final Ledger ledger;
    private final Receivers receivers;
    private final Cluster cluster;
    private final PrintStream out;
    private long next;

    Probe(Traffic traffic, Ledger ledger, ChaosEnvironment environment, long firstNumber, PrintStream out) {
        this.out = out;
        this.traffic = traffic;
        this.ledger = ledger;
        this.receivers = environment.receivers;
        this.cluster = environment.cluster;
        this.next = firstNumber;
    }

    /** Until each instance has accepted messages for each queue, all have taken effect, and each instance is well. */
    Duration through(List<ChaosEnvironment.Instance> instances) {
        long start = System.nanoTime();
        long first = next;
        List<Message> missing = new ArrayList<>();
        List<CompletableFuture<?>> sending = start(instances, missing);
        AtomicBoolean reported = new AtomicBoolean();
        await("the messages from " + first + " on take effect", () -> {
            Set<Long> arrived = new HashSet<>(ledger.arrived(first));
            receivers.receipts().forEach(receipt -> arrived.add(receipt.number()));
            missing.removeIf(message -> arrived.contains(message.number()));
            if (System.nanoTime() - start > Report.RECOVERY_LIMIT.toNanos() && !reported.getAndSet(true)) {
                out.println("  Still waiting for " + missing.stream().collect(groupingBy(Message::queue, counting())));
                out.println("  Of those, not accepted yet: "
                        + missing.stream()
                                .filter(message -> !traffic.hasAccepted(message))
                                .count());
                out.println("  Held in the database: " + ledger.pending());
                // Asking takes seconds, which are no part of the recovery.
                new Thread(() -> out.println(
                                "  RabbitMQ's replicas that wait for their leader: " + cluster.stalledReplicas()))
                        .start();
            }
            return sending.stream().anyMatch(CompletableFuture::isCompletedExceptionally)
                    || (missing.isEmpty()
                            && allDone(sending)
                            && instances.stream().allMatch(Probe::isWell));
        });
        sending.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Returns when all are accepted. */
    void send(List<ChaosEnvironment.Instance> instances) {
        List<CompletableFuture<?>> sending = start(instances, new ArrayList<>());
        await("new messages are accepted", () -> allDone(sending));
    }

    private List<CompletableFuture<?>> start(List<ChaosEnvironment.Instance> instances, List<Message> sent) {
        List<CompletableFuture<?>> sending = new ArrayList<>();
        for (ChaosEnvironment.Instance instance : instances) {
            List<MessageBatch> batches = new ArrayList<>();
            Stream.of(ChaosQueue.values()).forEach(queue -> batches.add(batch(Way.SINGLE, queue, 1)));
            batches.add(batch(Way.BATCH, ChaosQueue.ORDERED, KEYS / instances.size()));
            batches.add(batch(Way.AMQP, ChaosQueue.ORDERED, 1));
            for (MessageBatch batch : batches) {
                sent.addAll(batch.messages());
                sending.add(traffic.send(batch, instance.server().api()));
            }
        }
        return sending;
    }

    private static boolean allDone(List<CompletableFuture<?>> sending) {
        return sending.stream().allMatch(CompletableFuture::isDone);
    }

    private static void await(String what, Callable<Boolean> condition) {
        Waiting.patiently()
                .alias(what)
                .atMost(LIMIT)
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptions()
                .until(condition);
    }

    private MessageBatch batch(Way way, ChaosQueue queue, int size) {
        List<Message> messages = new ArrayList<>();
        for (; messages.size() < size; next++) {
            String key = queue == ChaosQueue.ORDERED ? "probe-" + next : null;
            messages.add(new Message(next, queue, key, Message.Fate.SUCCEEDS));
        }
        return new MessageBatch(way, messages);
    }

    private static boolean isWell(ChaosEnvironment.Instance instance) {
        String health = instance.server().api().get("/health/ready").text();
        return health.contains("\"broker\":\"up\"") && health.contains("\"database\":\"up\"");
    }
}
