package dev.warren.chaos;

import dev.warren.chaos.MessageBatch.Way;
import dev.warren.testing.Api;
import dev.warren.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Times how long it takes until every queue works, by sending new messages. They are accounted for like any other. */
final class Probe {
    static final Duration LIMIT = Duration.ofMinutes(3);

    /** Enough that a shard is left out less than once in 5,000 probes. */
    private static final int KEYS = 24;

    private final Traffic traffic;
    private final Ledger ledger;
    private final Receivers receivers;
    private long next;

    Probe(Traffic traffic, Ledger ledger, Receivers receivers, long firstNumber) {
        this.traffic = traffic;
        this.ledger = ledger;
        this.receivers = receivers;
        this.next = firstNumber;
    }

    /** Until each instance has accepted messages for each queue, all have taken effect, and each instance is well. */
    Duration through(List<ChaosEnvironment.Instance> instances) {
        long start = System.nanoTime();
        long first = next;
        send(instances);
        await(
                "the messages from " + first + " on take effect",
                () -> ledger.arrived(first) + receivers.arrived(first) == next - first
                        && instances.stream().allMatch(Probe::isWell));
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Returns when all are accepted. */
    void send(List<ChaosEnvironment.Instance> instances) {
        List<CompletableFuture<?>> sending = new ArrayList<>();
        for (ChaosEnvironment.Instance instance : instances) {
            Api api = instance.server().api();
            for (ChaosQueue queue : ChaosQueue.values()) {
                sending.add(traffic.send(batch(Way.SINGLE, queue, 1), api));
            }
            sending.add(traffic.send(batch(Way.BATCH, ChaosQueue.ORDERED, KEYS / instances.size()), api));
            sending.add(traffic.send(batch(Way.AMQP, ChaosQueue.ORDERED, 1), api));
        }
        await("new messages are accepted", () -> sending.stream().allMatch(CompletableFuture::isDone));
        sending.forEach(CompletableFuture::join);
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
