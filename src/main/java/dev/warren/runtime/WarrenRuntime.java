package dev.warren.runtime;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.DirectReplyTo;
import dev.warren.broker.ReplyQueue;
import dev.warren.config.Settings;
import dev.warren.config.ThisInstance;
import dev.warren.consumer.Consumers;
import dev.warren.handler.QueueAssignment;
import dev.warren.operations.BulkJobs;
import dev.warren.publish.Relay;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.QueueRegistry;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;

/** The running parts, in the order in which they start. */
@Singleton
class WarrenRuntime {
    private static final Logger LOG = Logger.getLogger(WarrenRuntime.class.getName());
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration WATCH = Duration.ofMillis(200);
    private static final Duration DESTINATION_CHECK = Duration.ofSeconds(10);

    enum Phase {
        STARTING,
        RUNNING,
        STOPPING
    }

    private final Settings settings;
    private final DatabaseHealth database;
    private final QueueRegistry registry;
    private final Database connections;
    private final BrokerSupervisor supervisor;
    private final ConfirmingSender sender;
    private final Relay relay;
    private final ReplyQueue replyQueue;
    private final DirectReplyTo directReplyTo;
    private final Consumers consumers;
    private final BulkJobs bulkJobs;
    private final BackgroundLoops loops;
    private final Maintenance maintenance;
    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.STARTING);
    private final CountDownLatch databaseTried = new CountDownLatch(1);
    private final Thread onSignal = new Thread(this::stopIntake, "warren-stop");
    private final ShutdownLogHandler log = new ShutdownLogHandler();

    @Inject
    WarrenRuntime(
            Settings settings,
            DatabaseHealth database,
            QueueRegistry registry,
            Database connections,
            BrokerSupervisor supervisor,
            ConfirmingSender sender,
            Relay relay,
            ReplyQueue replyQueue,
            DirectReplyTo directReplyTo,
            Consumers consumers,
            BulkJobs bulkJobs,
            BackgroundLoops loops,
            Maintenance maintenance) {
        this.settings = settings;
        this.database = database;
        this.registry = registry;
        this.connections = connections;
        this.supervisor = supervisor;
        this.sender = sender;
        this.relay = relay;
        this.replyQueue = replyQueue;
        this.directReplyTo = directReplyTo;
        this.consumers = consumers;
        this.bulkJobs = bulkJobs;
        this.loops = loops;
        this.maintenance = maintenance;
    }

    private Phase phase() {
        return requireNonNull(phase.get());
    }

    HealthCheckResponse readiness(HealthCheckResponseBuilder response) {
        boolean broker = supervisor.connected();
        boolean databaseUp = database.isUp();
        boolean misconfigured = database.isMisconfigured();
        return response.withData("state", phase().name().toLowerCase(Locale.ROOT))
                .withData("broker", !broker ? "down" : sender.problem().isPresent() ? "not publishing" : "up")
                .withData("database", databaseUp ? "up" : misconfigured ? "misconfigured" : "down")
                .status(phase() == Phase.RUNNING && (broker || databaseUp) && !misconfigured)
                .build();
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
        loops.start("destination check", () -> {
            consumers.checkDestinations();
            return DESTINATION_CHECK;
        });
        loops.start("relay", () -> {
            relay.step();
            return Duration.ZERO;
        });
        loops.start("relay resend", relay::resendStep);

        loops.start("bulk runner", () -> {
            bulkJobs.step();
            return Duration.ZERO;
        });
        maintenance.start(loops, () -> phase() == Phase.RUNNING);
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
                registry.deregister();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (DatabaseException e) {
            LOG.warning(() -> "The other instances will notice this one's absence by themselves: " + e.getMessage());
        } finally {
            maintenance.close();
            directReplyTo.close();
            supervisor.close();
        }
        LOG.info("Warren has stopped");
        log.remove();
    }

    private synchronized void stopIntake() {
        if (phase.getAndSet(Phase.STOPPING) == Phase.STOPPING) {
            return;
        }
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
}
