package dev.warren.broker;

import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.PublishStatus;
import dev.warren.config.Durations;
import dev.warren.config.Settings;
import dev.warren.message.Envelope;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes {@code mandatory} and waits for confirms. Each batch gets a channel to itself from a bounded pool.
 * If one of its messages makes the broker close that, the others are sent again singly.
 */
@Singleton
public class ConfirmingSender {
    public static final Confirm BEHIND_EARLIER =
            new Confirm(PublishStatus.NOT_SENT, "It has to follow an earlier message with the same key.");

    private static final Logger LOG = Logger.getLogger(ConfirmingSender.class.getName());
    private static final int MAX_CHANNELS = 64;
    private static final int MAX_BATCHED_BYTES = 64 << 10;
    private static final Confirm TOO_SLOW =
            new Confirm(PublishStatus.NOT_SENT, "The broker is too slow to take the message in time.");
    private static final Confirm REQUESTER_GONE =
            new Confirm(PublishStatus.UNROUTABLE, "No requester waits at this direct reply-to address.");

    private record Write(BrokerConnection connection, long deadline) {}

    private final BrokerConnection connection;
    private final ChannelPools pools;
    private final DirectReplyTo directReplyTo;
    private final Duration timeout;
    private final PublishBatcher batcher = new PublishBatcher(Duration.ofMillis(10));
    private final Semaphore permits = new Semaphore(MAX_CHANNELS);
    private final Map<Thread, Write> writes = new ConcurrentHashMap<>();

    @Resource
    ManagedThreadFactory threads;

    @Inject
    ConfirmingSender(
            @Publishing BrokerConnection connection,
            SpareConnections spares,
            DirectReplyTo directReplyTo,
            Settings settings) {
        this.connection = connection;
        this.pools = new ChannelPools(connection, spares.publishing());
        this.directReplyTo = directReplyTo;
        this.timeout = settings.publishTimeout();
    }

    /** Why a publish would be refused now, if it would. */
    public Optional<String> problem() {
        return connection.problem();
    }

    /**
     * Returns one confirm for each message. One with a key waits for the confirm of the one before it with that key, and is
     * not sent if that one failed. Each such wait is bounded by the publish time-out.
     *
     * @param keys one for each message; null where order does not matter
     * @param keepSending asked before each further message of a key; the rest are not sent once it returns false
     */
    public List<Confirm> sendInOrder(
            List<Envelope> messages, List<? extends @Nullable Object> keys, BooleanSupplier keepSending) {
        List<List<Integer>> stages = new ArrayList<>();
        Map<Object, Integer> seen = new HashMap<>();
        Confirm[] confirms = new Confirm[messages.size()];
        Arrays.fill(confirms, BEHIND_EARLIER);
        for (int i = 0; i < messages.size(); i++) {
            if (isForRequesterThatHasGone(messages.get(i))) {
                confirms[i] = REQUESTER_GONE;
                continue;
            }
            Object key = keys.get(i);
            int stage = key == null ? 0 : seen.merge(key, 1, Integer::sum) - 1;
            if (stage == stages.size()) {
                stages.add(new ArrayList<>());
            }
            stages.get(stage).add(i);
        }
        Set<Object> failedKeys = new HashSet<>();
        for (List<Integer> stage : stages) {
            stage.removeIf(i -> failedKeys.contains(keys.get(i)));
            fill(
                    confirms,
                    stage,
                    send(stage.stream().map(messages::get).toList(), System.nanoTime() + timeout.toNanos()));
            stage.stream().filter(i -> !confirms[i].accepted()).forEach(i -> failedKeys.add(keys.get(i)));
            if (!keepSending.getAsBoolean()) {
                break;
            }
        }
        return List.of(confirms);
    }

    /** RabbitMQ 3.10 closes the connection that publishes to a malformed address, so such a message must not go out. */
    private boolean isForRequesterThatHasGone(Envelope message) {
        return message.exchange().isEmpty()
                && directReplyTo.requesterAt(message.routingKey()) == DirectReplyTo.Presence.GONE;
    }

    /** Frees publishers that are stuck writing to a broker that has stopped reading. What they sent is unconfirmed. */
    public void freeStuckWriters() {
        long now = System.nanoTime();
        for (Write write : writes.values()) {
            if (now - write.deadline() > 0 && write.connection().isOpen()) {
                LOG.warning("The broker has stopped reading what Warren publishes. Closing that connection.");
                write.connection().closeSocket();
                return;
            }
        }
    }

    private List<Confirm> send(List<Envelope> messages, long until) {
        if (messages.size() == 1 && messages.get(0).body().length <= MAX_BATCHED_BYTES) {
            return List.of(batcher.send(
                    messages.get(0), batch -> sendToOneExchange(batch, new PublishDeadline(until, batch.size() == 1))));
        }
        Map<String, List<Integer>> byExchange = IntStream.range(0, messages.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> messages.get(i).exchange()));
        Confirm[] confirms = new Confirm[messages.size()];
        for (List<Integer> indexes : byExchange.values()) {
            fill(
                    confirms,
                    indexes,
                    sendToOneExchange(indexes.stream().map(messages::get).toList(), new PublishDeadline(until, true)));
        }
        return List.of(confirms);
    }

    private List<Confirm> sendToOneExchange(List<Envelope> messages, PublishDeadline deadline) {
        ChannelPools.Pool pool = pools.poolFor(messages);
        Optional<String> problem = problem().or(pool.connection()::problem);
        if (problem.isPresent() || !takePermit(deadline)) {
            return notSent(messages, problem.orElse(TOO_SLOW.detail()));
        }
        List<Confirm> confirms;
        ConfirmChannel channel;
        boolean closing = false;
        try {
            List<CompletableFuture<Confirm>> pending = new ArrayList<>(messages.size());
            noteWrite(pool);
            try {
                channel = pool.take();
                for (Envelope message : messages) {
                    // For each message, so that a large batch that moves along is not taken for a stuck one.
                    noteWrite(pool);
                    pending.add(
                            !deadline.isOver()
                                    ? channel.publish(message)
                                    : CompletableFuture.completedFuture(TOO_SLOW));
                }
            } finally {
                writes.remove(Thread.currentThread());
            }
            confirms = pending.stream()
                    .map(confirm -> await(confirm, deadline))
                    .collect(Collectors.toCollection(ArrayList::new));
            if (deadline.isOver() && channel.awaitsConfirm()) {
                for (int i = 0; i < messages.size(); i++) {
                    if (!pending.get(i).isDone()) {
                        pools.missedConfirm(pool, messages.get(i));
                    }
                }
                closeAndReleasePermit(channel);
                closing = true;
            } else {
                channel.reset();
                pool.idle().push(channel);
            }
        } catch (IOException | ShutdownSignalException e) {
            return notSent(messages, "No channel to the broker could be opened: " + BrokerErrors.describe(e));
        } finally {
            if (!closing) {
                permits.release();
            }
        }
        if (messages.size() > 1
                && confirms.stream().anyMatch(confirm -> !confirm.accepted())
                && channel.refusedSomeMessage()) {
            for (int i = 0; i < messages.size(); i++) {
                if (!confirms.get(i).accepted()) {
                    confirms.set(i, sendAgainAlone(messages.get(i), deadline));
                }
            }
        }
        return confirms;
    }

    /**
     * A channel that has missed a confirm is never used again. If a partition has swallowed one of its messages, a quorum
     * queue takes no later one from it. Closing waits for the broker, which the caller must not.
     */
    private void closeAndReleasePermit(ConfirmChannel channel) {
        threads.newThread(() -> {
                    try {
                        channel.close();
                    } finally {
                        permits.release();
                    }
                })
                .start();
    }

    private Confirm sendAgainAlone(Envelope message, PublishDeadline deadline) {
        Confirm again = sendToOneExchange(List.of(message), deadline).get(0);
        // The first try may have arrived.
        return again.status() == PublishStatus.NOT_SENT
                ? new Confirm(PublishStatus.UNCONFIRMED, again.detail())
                : again;
    }

    private boolean takePermit(PublishDeadline deadline) {
        try {
            return !deadline.isOver() && deadline.<Boolean>await(permits::tryAcquire);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            return false;
        }
    }

    private void noteWrite(ChannelPools.Pool pool) {
        writes.put(Thread.currentThread(), new Write(pool.connection(), System.nanoTime() + timeout.toNanos()));
    }

    private Confirm await(CompletableFuture<Confirm> confirm, PublishDeadline deadline) {
        try {
            return deadline.await(confirm::get);
        } catch (InterruptedException e) {
            return new Confirm(PublishStatus.UNCONFIRMED, "The wait for the broker's confirm was interrupted.");
        } catch (TimeoutException | ExecutionException e) {
            return new Confirm(
                    PublishStatus.UNCONFIRMED, "The broker did not confirm within " + Durations.format(timeout) + ".");
        }
    }

    private static List<Confirm> notSent(List<Envelope> messages, String why) {
        return Collections.nCopies(messages.size(), new Confirm(PublishStatus.NOT_SENT, why));
    }

    private static void fill(Confirm[] confirms, List<Integer> indexes, List<Confirm> given) {
        for (int i = 0; i < indexes.size(); i++) {
            confirms[indexes.get(i)] = given.get(i);
        }
    }
}
