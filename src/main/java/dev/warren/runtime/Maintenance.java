package dev.warren.runtime;

import dev.warren.alert.Alerts;
import dev.warren.broker.SpareConnections;
import dev.warren.config.Settings;
import dev.warren.doctor.PolicyGuard;
import dev.warren.store.AbandonedTransactions;
import dev.warren.store.Database;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.HeldTypes;
import dev.warren.store.Retention;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The background loops that are outside the way of a message. */
@Singleton
class Maintenance {
    private static final Duration GAUGE_INTERVAL = Duration.ofSeconds(5);
    private static final Duration ABANDONED_INTERVAL = Duration.ofSeconds(2);
    private static final Duration TYPES_INTERVAL = Duration.ofSeconds(5);
    private static final Duration PURGE_INTERVAL = Duration.ofMinutes(1);

    private final Settings settings;
    private final DatabaseHealth database;
    private final Database store;
    private final Retention retention;
    private final RemovedQueues removedQueues;
    private final AbandonedTransactions abandoned;
    private final TopologyCoordinator topology;
    private final PolicyGuard policyGuard;
    private final SpareConnections spares;
    private final Gauges gauges;
    private final Alerts alerts;

    @Inject
    Maintenance(
            Settings settings,
            DatabaseHealth database,
            Database store,
            Retention retention,
            RemovedQueues removedQueues,
            AbandonedTransactions abandoned,
            TopologyCoordinator topology,
            PolicyGuard policyGuard,
            SpareConnections spares,
            Gauges gauges,
            Alerts alerts) {
        this.settings = settings;
        this.database = database;
        this.store = store;
        this.retention = retention;
        this.removedQueues = removedQueues;
        this.abandoned = abandoned;
        this.topology = topology;
        this.policyGuard = policyGuard;
        this.spares = spares;
        this.gauges = gauges;
        this.alerts = alerts;
    }

    void start(BackgroundLoops loops, BooleanSupplier running) {
        loops.start("topology", topology::step);
        loops.start("policy guard", policyGuard::step);
        loops.start("spare connections", spares::step);
        loops.start("purge", () -> database.isUp() ? purge() : Duration.ofSeconds(1));
        loops.start("check for abandoned transactions", this::endAbandonedTransactions);
        // Ahead of time, so that a filter by type need not wait for it.
        loops.start(
                "dead letter types",
                () -> database.isUp() && store.transaction(HeldTypes::readSome) ? Duration.ZERO : TYPES_INTERVAL);
        loops.start("check for removed queues", () -> {
            if (running.getAsBoolean() && database.isUp()) {
                removedQueues.forgetEmpty();
            }
            return GAUGE_INTERVAL;
        });
        loops.start("gauge refresh", () -> running.getAsBoolean() ? refreshGauges() : Duration.ofMillis(200));
        if (alerts.areOn()) {
            loops.start("alerts", () -> running.getAsBoolean() ? alerts.step() : Duration.ofMillis(200));
        }
    }

    /** After the loops have stopped. */
    void close() {
        alerts.close();
        spares.close();
    }

    private Duration refreshGauges() {
        gauges.refresh();
        if (database.isUp()) {
            retention.compactCounts();
        }
        return GAUGE_INTERVAL;
    }

    private Duration endAbandonedTransactions() {
        if (database.isUp()) {
            abandoned.end();
        }
        return ABANDONED_INTERVAL;
    }

    private Duration purge() {
        return retention.purgeSome()
                ? Duration.ZERO
                : Collections.min(List.of(PURGE_INTERVAL, settings.inboxRetention(), settings.discardedRetention()));
    }
}
