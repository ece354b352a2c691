package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.config.QueueSettings;
import dev.warren.message.TransitHeaders;
import dev.warren.publish.Relay;
import dev.warren.publish.ReplySender;
import dev.warren.store.Database;
import dev.warren.store.Inbox;
import dev.warren.store.QueueRegistry;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stores what the broker has given up on as dead letters. Its copies of those that are stored already are dropped. */
@Singleton
class DeadLetterConsumer implements Processor {
    static final int BATCH = 100;

    /** More than the instances that are likely to share a virtual host. */
    private static final int MAX_PASSES = 100;

    private final Database database;
    private final Inbox inbox;
    private final QueueRegistry registry;
    private final QueueMetrics.Registry metrics;
    private final Relay relay;
    private final ConfirmingSender sender;
    private final ReplySender replySender;

    @Inject
    DeadLetterConsumer(
            Database database,
            Inbox inbox,
            QueueRegistry registry,
            QueueMetrics.Registry metrics,
            Relay relay,
            ConfirmingSender sender,
            ReplySender replySender) {
        this.database = database;
        this.inbox = inbox;
        this.registry = registry;
        this.metrics = metrics;
        this.relay = relay;
        this.sender = sender;
        this.replySender = replySender;
    }

    /** A failure repeats the whole batch, whose stored messages are then recognised. */
    @Override
    public BatchResult process(List<ReceivedMessage> batch, BatchRun run) {
        Map<String, List<ReceivedMessage>> byQueue = batch.stream()
                .collect(Collectors.groupingBy(
                        message -> XDeathHeader.of(message.envelope()).queue()));
        if (byQueue.keySet().stream().anyMatch(queue -> registry.settings(queue) == null)) {
            registry.exchange(); // another instance may only just have registered it
        }
        byQueue.forEach((name, deliveries) -> {
            QueueSettings queue = registry.settings(name);
            if (queue != null) {
                store(queue, deliveries);
            } else {
                store(QueueSettings.ofUnregistered(name), passOn(deliveries));
            }
        });
        for (ReceivedMessage message : batch) {
            message.delivery().expectMessages(1);
            message.delivery().settleMessage(AckAction.ACK);
        }
        return BatchResult.done(batch.size());
    }

    /**
     * Applications with databases of their own share this queue. What comes from an unknown queue goes to the back, where
     * the next consumer in turn gets it.
     *
     * @return the messages that nobody else has taken, or that cannot be sent
     */
    private List<ReceivedMessage> passOn(List<ReceivedMessage> messages) {
        Map<Boolean, List<ReceivedMessage>> byPassable = messages.stream()
                .collect(Collectors.partitioningBy(message -> TransitHeaders.passes(message.envelope()) < MAX_PASSES
                        && !TransitHeaders.hasLargeHeaders(message.envelope())));
        List<ReceivedMessage> passable = requireNonNull(byPassable.get(true));
        List<ReceivedMessage> kept = new ArrayList<>(requireNonNull(byPassable.get(false)));
        List<Confirm> confirms = sender.sendInOrder(
                passable.stream()
                        .map(message -> TransitHeaders.withOneMorePass(message.envelope())
                                .withRoute(BrokerLayout.DEAD, ""))
                        .toList(),
                Collections.nCopies(passable.size(), null),
                () -> true);
        IntStream.range(0, passable.size())
                .filter(i -> !confirms.get(i).accepted())
                .forEach(i -> kept.add(passable.get(i)));
        return kept;
    }

    private void store(QueueSettings queue, List<ReceivedMessage> deliveries) {
        PendingMessages pending = new PendingMessages(BATCH, BATCH, any -> null);
        for (ReceivedMessage whole : deliveries) {
            XDeathHeader death = XDeathHeader.of(whole.envelope());
            pending.add(Packs.open(whole.delivery(), death.envelope(), queue, death.outcome()));
        }
        InboxClaim claim = new InboxClaim(queue, inbox);
        Replies replies = new Replies(queue, replySender);
        OutcomeWriter outcomes =
                new OutcomeWriter(queue, inbox, replies, new OutageTracker(System::nanoTime), () -> false);
        while (!pending.isEmpty()) {
            List<ReceivedMessage> batch = pending.take(BATCH);
            pending.handled(batch.size(), Duration.ZERO);
            List<ReceivedMessage> deferred = new ArrayList<>();
            List<Settlement> settlements = database.transaction(sql -> outcomes.write(sql, claim.claim(sql, batch)));
            replies.send(settlements);
            for (Settlement settlement : settlements) {
                if (settlement.ack() == null) {
                    deferred.add(settlement.claim().message());
                } else if (settlement.hold() != null) {
                    metrics.of(queue.name()).settled(settlement);
                }
                if (settlement.makesRowDue()) {
                    relay.nudge();
                }
            }
            if (!deferred.isEmpty()) {
                pending.addFirst(deferred);
            }
        }
    }
}
