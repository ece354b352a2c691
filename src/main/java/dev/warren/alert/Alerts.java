package dev.warren.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.broker.AlertQueue;
import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import dev.warren.config.ThisInstance;
import dev.warren.handler.Handler;
import dev.warren.handler.email.EmailHandlers;
import dev.warren.handler.webhook.WebhookHandlers;
import dev.warren.message.Ids;
import dev.warren.message.Texts;
import dev.warren.store.AlertTable;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.QueueRegistry;
import dev.warren.telemetry.FailureLog;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Watches for each kind of alert. Each kind is kept where its own outage cannot reach it: that of the database in the
 * broker, that of both in this instance's memory, and the others in the database.
 */
@Singleton
public class Alerts {
    private static final FailureLog FAILURES = new FailureLog(Logger.getLogger(Alerts.class.getName()));

    private final AlertSettings settings;
    private final AlertTable table;
    private final AlertQueue queue;
    private final DatabaseHealth database;
    private final QueueRegistry registry;
    private final List<Handler> handlers = new ArrayList<>();
    private final List<AlertDestination> destinations = new ArrayList<>();
    private final List<Runnable> steps = new ArrayList<>();

    @Inject
    Alerts(
            Settings all,
            AlertTable table,
            AlertQueue queue,
            DatabaseHealth database,
            QueueRegistry registry,
            WebhookHandlers webhooks,
            EmailHandlers mails) {
        this.table = table;
        this.queue = queue;
        this.database = database;
        this.registry = registry;
        SettingsSection keys = all.keys().under("alerts.");
        settings = AlertSettings.read(keys);
        if (keys.text("webhook").or(() -> keys.text("secret")).isPresent()) {
            Handler handler = webhooks.forAlerts(keys.renaming("url", "webhook"), all);
            handlers.add(handler);
            destinations.add(AlertDestination.webhook(handler, AlertSettings.console(all)));
        }
        if (keys.text("email").or(() -> keys.text("from")).isPresent()) {
            Handler handler = mails.forAlerts(keys, all);
            handlers.add(handler);
            String console = AlertSettings.console(all);
            EmailHandlers.alertRecipients(keys)
                    .forEach(to -> destinations.add(AlertDestination.mail(handler, to.getAddress(), console)));
        }
        // Applications that share a virtual host may have databases of their own.
        String installation = List.of(keys.text("webhook"), keys.text("email"), all.consoleOrigin())
                .toString();
        watchAll(Long.toHexString(Ids.hash(installation.getBytes(UTF_8))));
    }

    public boolean areOn() {
        return !destinations.isEmpty();
    }

    /** Returns the time to wait before the next step. */
    public Duration step() {
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException e) {
                FAILURES.log("Alerts could not be checked", Texts.reason(e), null);
            }
        }
        return settings.interval();
    }

    public void close() {
        handlers.forEach(Handler::close);
    }

    private void watchAll(String installation) {
        AtomicReference<String> memory = new AtomicReference<>("");
        watch(
                new AlertMonitor.Store(due -> Optional.ofNullable(memory.get()), memory::set),
                () -> outage(
                        "broker-and-database",
                        "Outage of both the broker and the database",
                        queue.problem().flatMap(broker -> database.problem().map(other -> broker + "\n" + other))));
        watch(
                new AlertMonitor.Store(due -> queue.acquire(installation, due), text -> queue.save(installation, text)),
                () -> outage("database", "Outage of the database", database.problem()));
        watch(inTable("broker"), () -> outage("broker", "Outage of the broker", queue.brokerProblem()));
        watch(inTable("queues"), this::ofQueues);
        watch(inTable("dead-letters"), () -> database.isUp() ? Condition.ofDeadLetters(table.causes()) : null);
    }

    private void watch(AlertMonitor.Store store, Supplier<@Nullable List<Condition>> conditions) {
        AlertMonitor monitor = new AlertMonitor(store, destinations, settings.settle(), InstantSource.system());
        steps.add(() -> monitor.step(conditions.get()));
    }

    private AlertMonitor.Store inTable(String kind) {
        return new AlertMonitor.Store(
                due -> database.isUp() ? table.acquire(kind, due) : Optional.empty(), text -> table.save(kind, text));
    }

    private List<Condition> outage(String key, String title, Optional<String> problem) {
        return problem
                .map(cause -> new Condition(
                        key, title, cause + "\nSeen by instance " + ThisInstance.NAME + ".", "", settings.outage()))
                .stream()
                .toList();
    }

    /** Null while the broker or the database is down, as every queue then waits. */
    private @Nullable List<Condition> ofQueues() {
        if (queue.brokerProblem().isPresent() || !database.isUp()) {
            return null;
        }
        return registry.all().stream()
                .flatMap(one -> Condition.ofQueue(one, settings, Instant.now()).stream())
                .toList();
    }
}
