package dev.warren.broker;

import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.PublishStatus;
import dev.warren.config.Durations;
import dev.warren.config.Settings;
import dev.warren.message.Envelope;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes {@code mandatory} and waits for confirms. Each batch or convoy gets a channel to itself from a bounded pool.
 * If one of its messages makes the broker close that, the others are sent again singly.
 */
@Singleton
public class ConfirmingSender {
    public static final Confirm BEHIND_EARLIER =
            new Confirm(PublishStatus.NOT_SENT, "It has to follow an earlier message with the same key.");

    private static final Logger LOG = Logger.getLogger(ConfirmingSender.class.getName());
    private static final int MOST_CHANNELS = 64;
    private static final int LARGEST_IN_CONVOY = 16 << 10;
    private static final Confirm TOO_SLOW =
            new Confirm(PublishStatus.NOT_SENT, "The broker is too slow to take the message in time.");

    private final BrokerConnection connection;
    private final Duration timeout;
    private final PublishBatcher convoys = new PublishBatcher(Duration.ofMillis(10));
    private final Semaphore permits = new Semaphore(MOST_CHANNELS);
    private final Deque<ConfirmChannel> idle = new ConcurrentLinkedDeque<>();
    private final Map<Thread, Long> writingUntil = new ConcurrentHashMap<>();

    @Inject
    ConfirmingSender(@Publishing BrokerConnection connection, Settings settings) {
        this.connection = connection;
        this.timeout = settings.publishTimeout();
    }

    /** Why a publish would be refused now, if it would. */
    public Optional<String> trouble() {
        return connection.trouble();
    }

    /**
     * Gives one answer for each message. One with a key waits for the confirm of the one before it with that key, and is
     * not sent if that one failed. Each such wait is bounded by the publish time-out.
     *
     * @param keys one for each message; null where order does not matter
     * @param goOn asked before each further message of a key; the rest are not sent once it gives false
     */
    public List<Confirm> sendInOrder(
            List<Envelope> messages, List<? extends @Nullable Object> keys, BooleanSupplier goOn) {
        List<List<Integer>> waves = new ArrayList<>();
        Map<Object, Integer> seen = new HashMap<>();
        for (int i = 0; i < messages.size(); i++) {
            Object key = keys.get(i);
            int wave = key == null ? 0 : seen.merge(key, 1, Integer::sum) - 1;
            if (wave == waves.size()) {
                waves.add(new ArrayList<>());
            }
            waves.get(wave).add(i);
        }
        Confirm[] answers = new Confirm[messages.size()];
        Arrays.fill(answers, BEHIND_EARLIER);
        Set<Object> failedKeys = new HashSet<>();
        for (List<Integer> wave : waves) {
            wave.removeIf(i -> failedKeys.contains(keys.get(i)));
            fill(answers, wave, send(wave.stream().map(messages::get).toList(), System.nanoTime() + timeout.toNanos()));
            wave.stream().filter(i -> !answers[i].accepted()).forEach(i -> failedKeys.add(keys.get(i)));
            if (!goOn.getAsBoolean()) {
                break;
            }
        }
        return List.of(answers);
    }

    /** Frees publishers that are stuck writing to a broker that has stopped reading. What they sent is unconfirmed. */
    public void freeStuckWriters() {
        long now = System.nanoTime();
        if (writingUntil.values().stream().anyMatch(deadline -> now - deadline > 0) && connection.isOpen()) {
            LOG.warning("The broker has stopped reading what Warren publishes. Closing that connection.");
            connection.sever();
        }
    }

    private List<Confirm> send(List<Envelope> messages, long deadline) {
        if (messages.size() == 1 && messages.get(0).body().length <= LARGEST_IN_CONVOY) {
            return List.of(convoys.send(
                    messages.get(0),
                    convoy -> sendToOneExchange(convoy, new PublishDeadline(deadline, convoy.size() == 1))));
        }
        Map<String, List<Integer>> byExchange = IntStream.range(0, messages.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> messages.get(i).exchange()));
        Confirm[] answers = new Confirm[messages.size()];
        for (List<Integer> indexes : byExchange.values()) {
            fill(
                    answers,
                    indexes,
                    sendToOneExchange(
                            indexes.stream().map(messages::get).toList(), new PublishDeadline(deadline, true)));
        }
        return List.of(answers);
    }

    private List<Confirm> sendToOneExchange(List<Envelope> messages, PublishDeadline patience) {
        Optional<String> trouble = connection.trouble();
        if (trouble.isPresent() || !takePermit(patience)) {
            return notSent(messages, trouble.orElse(TOO_SLOW.detail()));
        }
        List<Confirm> answers;
        ConfirmChannel channel;
        try {
            List<CompletableFuture<Confirm>> pending = new ArrayList<>(messages.size());
            writingUntil.put(Thread.currentThread(), System.nanoTime() + timeout.toNanos());
            try {
                channel = borrow();
                for (Envelope message : messages) {
                    // For each message, so that a large batch that moves along is not taken for a stuck one.
                    writingUntil.put(Thread.currentThread(), System.nanoTime() + timeout.toNanos());
                    pending.add(
                            !patience.isOver()
                                    ? channel.publish(message)
                                    : CompletableFuture.completedFuture(TOO_SLOW));
                }
            } finally {
                writingUntil.remove(Thread.currentThread());
            }
            answers = pending.stream()
                    .map(answer -> await(answer, patience))
                    .collect(Collectors.toCollection(ArrayList::new));
            channel.reset();
            idle.push(channel);
        } catch (IOException | ShutdownSignalException e) {
            return notSent(messages, "No channel to the broker could be opened: " + BrokerErrors.describe(e));
        } finally {
            permits.release();
        }
        if (messages.size() > 1
                && answers.stream().anyMatch(answer -> !answer.accepted())
                && channel.refusedSomeMessage()) {
            for (int i = 0; i < messages.size(); i++) {
                if (!answers.get(i).accepted()) {
                    answers.set(i, sendAgainAlone(messages.get(i), patience));
                }
            }
        }
        return answers;
    }

    private Confirm sendAgainAlone(Envelope message, PublishDeadline patience) {
        Confirm again = sendToOneExchange(List.of(message), patience).get(0);
        // The first try may have arrived.
        return again.status() == PublishStatus.NOT_SENT
                ? new Confirm(PublishStatus.UNCONFIRMED, again.detail())
                : again;
    }

    private boolean takePermit(PublishDeadline patience) {
        try {
            return !patience.isOver() && patience.<Boolean>await(permits::tryAcquire);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            return false;
        }
    }

    private ConfirmChannel borrow() throws IOException {
        ConfirmChannel channel;
        while ((channel = idle.poll()) != null) {
            if (channel.isOpen()) {
                return channel;
            }
        }
        return new ConfirmChannel(connection.createChannel());
    }

    private Confirm await(CompletableFuture<Confirm> answer, PublishDeadline patience) {
        try {
            return patience.await(answer::get);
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

    private static void fill(Confirm[] answers, List<Integer> indexes, List<Confirm> given) {
        for (int i = 0; i < indexes.size(); i++) {
            answers[indexes.get(i)] = given.get(i);
        }
    }
}
