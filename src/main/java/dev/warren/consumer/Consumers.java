package dev.warren.consumer;

import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.Subscriptions;
import dev.warren.handler.QueueAssignment;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.QueueRegistry;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** All of this instance's consumers, from start-up to shutdown. */
@Singleton
public class Consumers {
    private static final Logger LOG = Logger.getLogger(Consumers.class.getName());

    /** How long a cancelled handler gets to return, after the shutdown time-out. */
    private static final Duration LAST_WAIT = Duration.ofSeconds(1);

    private final Function<QueueAssignment, ManagedQueue> newQueue;
    private final QueueRegistry registry;
    private final LostCopies lostCopies;
    private final QueueConsumer deadLetters;
    private final List<ManagedQueue> queues = new CopyOnWriteArrayList<>();
    private boolean stopping;

    @Inject
    Consumers(
            ConsumerFactory factory,
            QueueMetrics.Registry metrics,
            ShardCount shardCount,
            LostCopies lostCopies,
            QueueRegistry registry,
            BrokerSupervisor supervisor,
            Subscriptions subscriptions,
            DatabaseHealth databaseHealth) {
        this.registry = registry;
        this.lostCopies = lostCopies;
        this.deadLetters = factory.forDeadLetters(
                supervisor.dead(), () -> registry.readAt().isPresent() && !databaseHealth.isMisconfigured());
        this.newQueue = assignment -> new ManagedQueue(
                assignment,
                metrics.of(assignment.queue().name()),
                shardCount,
                factory,
                registry,
                supervisor,
                databaseHealth,
                subscriptions::problem);
    }

    /** The consumers follow, through {@link #reconcile}, as their queues appear in the broker. */
    public void start(List<QueueAssignment> assignments) {
        assignments.stream().map(newQueue).forEach(queues::add);
        queues.forEach(registry::add);
    }

    public synchronized void reconcile() {
        if (!stopping) {
            queues.forEach(ManagedQueue::reconcile);
        }
    }

    /** See {@link QueueConsumer#tick}. */
    public void tick() {
        all().forEach(QueueConsumer::tick);
    }

    /** See {@link ManagedQueue#checkDestination}. */
    public void checkDestinations() {
        queues.forEach(ManagedQueue::checkDestination);
    }

    public void resendLostCopies() {
        queues.forEach(lostCopies::resend);
    }

    /** Ends intake at once, and waits for work in flight. What is not done in time rolls back and spends no attempt. */
    public void stop(Duration timeout) throws InterruptedException {
        synchronized (this) {
            stopping = true;
        }
        all().forEach(QueueConsumer::stop);
        if (!awaitStopped(timeout)) {
            LOG.warning(
                    "Handlers did not finish within warren.shutdown.timeout. Their messages go back to their queues.");
            all().forEach(QueueConsumer::cancel);
            awaitStopped(LAST_WAIT);
        }
        all().forEach(consumer -> consumer.subscriber().flushAllAcks());
        queues.forEach(ManagedQueue::closeHandler);
    }

    private boolean awaitStopped(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!all().allMatch(QueueConsumer::hasStopped)) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(20);
        }
        return true;
    }

    private Stream<QueueConsumer> all() {
        return Stream.concat(Stream.of(deadLetters), queues.stream().flatMap(queue -> queue.consumers().stream()));
    }
}
