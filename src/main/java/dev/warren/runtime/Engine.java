package dev.warren.runtime;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.DirectReplyTo;
import dev.warren.broker.ReplyQueue;
import dev.warren.config.Settings;
import dev.warren.config.ThisInstance;
import dev.warren.consumer.Consumers;
import dev.warren.doctor.PolicyGuard;
import dev.warren.handler.QueueAssignment;
import dev.warren.operations.BulkJobs;
import dev.warren.publish.Relay;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Retention;
import dev.warren.topology.TopologyCoordinator;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;

/** The running parts, in the order in which they start. */
@Singleton
class Engine {
    private static final Logger LOG = Logger.getLogger(Engine.class.getName());
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration WATCH = Duration.ofMillis(200);
    private static final Duration CENSUS = Duration.ofSeconds(5);
    private static final Duration PURGE = Duration.ofMinutes(1);

    enum Phase {
        STARTING,
        RUNNING,
        STOPPING
    }

    @Inject
    Settings settings;

    @Inject
    DatabaseHealth database;

    @Inject
    QueueRegistry registry;

    @Inject
    Database connections;

    @Inject
    Retention retention;

    @Inject
    BrokerSupervisor supervisor;

    @Inject
    ConfirmingSender sender;

    @Inject
    Relay relay;

    @Inject
    ReplyQueue replyQueue;

    @Inject
    DirectReplyTo directReplyTo;

    @Inject
    TopologyCoordinator topology;

    @Inject
    PolicyGuard policyGuard;

    @Inject
    Consumers consumers;

    @Inject
    BulkJobs bulkJobs;

    @Inject
    Gauges gauges;

    @Inject
    BackgroundLoops loops;

    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.STARTING);
    private final CountDownLatch databaseTried = new CountDownLatch(1);
    private final Thread onSignal = new Thread(this::stopIntake, "warren-stop");
    private final ShutdownLogHandler log = new ShutdownLogHandler();
    private boolean intakeStopped;

    Phase phase() {
        return requireNonNull(phase.get());
    }

    void start(List<QueueAssignment> assignments) {
        consumers.start(assignments);
        loops.start("heartbeat", this::heartbeat);
        loops.start("supervisor", this::supervise);
        loops.start("watchdog", () -> {
            sender.freeStuckWriters();
            connections.abortSilent();
            return WATCH;
        });
        loops.start("consumers", () -> {
            consumers.tick();
            return TICK;
        });
        loops.start("relay", () -> {
            relay.step();
            return Duration.ZERO;
        });
        loops.start("relay resend", relay::resendStep);
        loops.start("topology", topology::step);
        loops.start("policy guard", policyGuard::step);
        loops.start("purge", this::purge);
        loops.start("bulk runner", () -> {
            bulkJobs.step();
            return Duration.ZERO;
        });
        loops.start("census", this::census);
        // Liberty lets running handlers finish before it stops the application. On SIGTERM, their time starts at once.
        Runtime.getRuntime().addShutdownHook(onSignal);
        log.install();
    }

    void stop() {
        stopIntake();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException exiting) {
            LOG.fine("The JVM is exiting");
        }
        try {
            relay.nudge();
            bulkJobs.wake();
            loops.stop();
            if (database.isUp()) {
                registry.leave();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (DatabaseException e) {
            LOG.warning(() -> "The other instances will notice this one's absence by themselves: " + e.getMessage());
        } finally {
            directReplyTo.close();
            supervisor.close();
        }
        LOG.info("Warren has stopped");
        log.remove();
    }

    private synchronized void stopIntake() {
        phase.set(Phase.STOPPING);
        if (intakeStopped) {
            return;
        }
        intakeStopped = true;
        try {
            consumers.stop(settings.shutdownTimeout());
            replyQueue.release(); // Liberty would wait for the HTTP requests that wait here
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The first probe applies the migrations. */
    private Duration heartbeat() {
        try {
            if (database.check()) {
                registry.exchange();
                consumers.resendLostCopies();
            }
        } finally {
            databaseTried.countDown();
        }
        return HEARTBEAT;
    }

    /** Warren has started once it has tried both its dependencies, whether they answered or not. */
    private Duration supervise() {
        boolean databaseWasTried = databaseTried.getCount() == 0;
        consumers.reconcile();
        Duration pause = supervisor.step();
        consumers.reconcile();
        if (databaseWasTried && phase.compareAndSet(Phase.STARTING, Phase.RUNNING)) {
            LOG.info(() -> "Warren " + ThisInstance.NAME + " has started");
        }
        return pause;
    }

    private Duration census() {
        if (phase() != Phase.RUNNING) {
            return WATCH;
        }
        gauges.refresh();
        if (database.isUp()) {
            retention.compactCounts();
        }
        return CENSUS;
    }

    private Duration purge() {
        if (!database.isUp()) {
            return HEARTBEAT;
        }
        return retention.purgeSome()
                ? Duration.ZERO
                : Collections.min(List.of(PURGE, settings.inboxRetention(), settings.discardedRetention()));
    }
}
