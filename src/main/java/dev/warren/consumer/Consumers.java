package dev.warren.consumer;

import dev.warren.broker.BrokerQueue;
import dev.warren.handler.QueueAssignment;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** All of this instance's queues and workers, and the drain. */
@Singleton
public class Consumers {
    private static final Logger LOG = Logger.getLogger(Consumers.class.getName());

    /** How long a cancelled handler gets to let go, after the shutdown time-out. */
    private static final Duration LAST_WAIT = Duration.ofSeconds(1);

    private final Toolkit kit;
    private final List<QueueRunner> queues = new CopyOnWriteArrayList<>();
    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
    private final Worker drain;
    private boolean stopping;

    @Inject
    Consumers(Toolkit kit) {
        this.kit = kit;
        BrokerQueue dead = kit.supervisor.dead();
        drain = new Worker(
                new Worker.Post(dead, true, () -> kit.registry.readAt().isPresent(), Duration.ofMinutes(1)),
                new Intake(dead, kit.subscriptions, Drain.PREFETCH, kit.settings.holdTimeout(), true),
                new Drain(kit, this::tally),
                kit);
    }

    /** Workers follow, through {@link #reconcile}, as their queues appear. */
    public void start(List<QueueAssignment> assignments) {
        for (QueueAssignment assignment : assignments) {
            QueueRunner queue =
                    new QueueRunner(assignment, tally(assignment.queue().name()), kit);
            queues.add(queue);
            kit.registry.add(queue);
        }
        drain.start();
    }

    public synchronized void reconcile() {
        if (!stopping) {
            queues.forEach(QueueRunner::reconcile);
        }
    }

    public void enforceTimeouts() {
        workers().forEach(Worker::enforceTimeout);
    }

    public void resendLostCopies() {
        queues.forEach(QueueRunner::resendLostCopies);
    }

    /** Ends intake at once, and waits for work in flight. What is not done in time rolls back and spends no attempt. */
    public void stop(Duration timeout) throws InterruptedException {
        synchronized (this) {
            stopping = true;
        }
        List<Worker> workers = workers().toList();
        workers.forEach(Worker::stop);
        List<Worker> late = unfinished(workers, timeout);
        if (!late.isEmpty()) {
            LOG.warning(
                    () -> late.size()
                            + " workers did not finish within warren.shutdown.timeout. Their messages go back to their queues.");
            late.forEach(Worker::cancel);
            unfinished(late, LAST_WAIT);
        }
        queues.forEach(QueueRunner::closeHandler);
    }

    private static List<Worker> unfinished(List<Worker> workers, Duration timeout) throws InterruptedException {
        Instant deadline = Instant.now().plus(timeout);
        List<Worker> late = new ArrayList<>();
        for (Worker worker : workers) {
            if (!worker.awaitEnd(deadline)) {
                late.add(worker);
            }
        }
        return late;
    }

    private Stream<Worker> workers() {
        return Stream.concat(Stream.of(drain), queues.stream().flatMap(queue -> queue.workers().stream()));
    }

    private Tally tally(String queue) {
        return tallies.computeIfAbsent(queue, name -> new Tally(name, kit.meters));
    }
}
