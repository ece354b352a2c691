package dev.warren.testing.app;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** An application whose handlers write an effect, and then do what the message says. */
@ApplicationScoped
public class Scripted {
    @Inject
    Journal journal;

    @Inject
    RequestScopeProbe scopeProbe;

    @Inject
    Outbox outbox;

    @PersistenceContext
    EntityManager entities;

    @Resource
    TransactionSynchronizationRegistry transactions;

    @Handles("script")
    public Object alone(Delivery<Map<String, Object>> delivery) throws Exception {
        return play(delivery);
    }

    @Handles(value = "script-group", groupCommit = true)
    public Object grouped(Delivery<Map<String, Object>> delivery) throws Exception {
        return play(delivery);
    }

    @Handles(value = "script-ordered", groupCommit = true)
    public Object ordered(Delivery<Map<String, Object>> delivery) throws Exception {
        return play(delivery);
    }

    /** A spare, for tests that need a scripted queue with other settings. */
    @Handles("script-other")
    public Object other(Delivery<Map<String, Object>> delivery) throws Exception {
        return play(delivery);
    }

    private Object play(Delivery<Map<String, Object>> delivery) throws Exception {
        if (scopeProbe.use() != 1) {
            throw new PermanentFailure("the request scope was shared");
        }
        String id = delivery.id().replace("\0", "NUL");
        // With no steps, the call is not recorded and only the effect is written.
        List<?> steps = (List<?>) delivery.body().getOrDefault("steps", List.of());
        String step = steps.isEmpty() ? "ok" : (String) steps.get(Math.min(journal.call(delivery), steps.size() - 1));
        journal.run("insert into effect (queue, id, key) values (?, ?, ?)", delivery.queue(), id, delivery.key());
        Object reply = null;
        for (String action : step.split("\\+", -1)) {
            switch (action) {
                case "reply" -> reply = Map.of("id", id, "run", UUID.randomUUID());
                case "bad-reply" -> reply = List.of(Double.NaN);
                case "first-attempt" -> act(delivery.attempt() == 1 ? "throw" : "ok", id);
                default -> act(action, id);
            }
        }
        return reply;
    }

    private void act(String action, String id) throws Exception {
        switch (action) {
            case "ok" -> {}
            case "throw" -> throw new IllegalStateException("unchecked failure of " + id);
            case "checked" -> throw new IOException("checked failure of " + id);
            case "error" -> throw new AssertionError("error of " + id);
            case "permanent" -> throw new PermanentFailure("hopeless " + id);
            case "huge-error" -> throw new IllegalStateException("nul \0 " + "x".repeat(1 << 20));
            case "rollback-only" -> transactions.setRollbackOnly();
            case "swallow-nested" -> swallow(journal::failInNestedTransaction);
            case "swallow-jpa" ->
                swallow(() -> entities.createNativeQuery("select 1 / 0").getResultList());
            case "swallow-sql" -> swallow(() -> journal.run("select 1 / 0"));
            case "jpa" -> entities.persist(new Note(id, "noted"));
            case "bad-flush" -> entities.persist(new Note(id, null));
            case "deferred" -> journal.run("insert into deferred values (?), (?)", id, id);
            case "veto-commit" -> transactions.registerInterposedSynchronization(new Veto());
            case "send" ->
                outbox.send(OutboundMessage.toQueue("script-group", "{}").withId(id + "-sent"));
            case "send-later" ->
                outbox.send(OutboundMessage.toQueue("script-group", "{}")
                        .withId(id + "-sent")
                        .withDelay(Duration.ofHours(1)));
            case "gate" -> awaitGate(id, true);
            case "deaf-gate" -> awaitGate(id, false);
            case "hang" -> new CountDownLatch(1).await();
            case "swallow-interrupt" -> swallow(() -> new CountDownLatch(1).await());
            case "slow-sql" -> journal.run("select pg_sleep(600)");
            case "other-database" -> throw new SQLException("Connection refused", "08001");
            case "halt" -> Runtime.getRuntime().halt(137);
            default -> throw new PermanentFailure("unknown action " + action);
        }
    }

    /** Waits until the test opens the gate for this id. */
    private void awaitGate(String id, boolean interruptible) throws InterruptedException, SQLException {
        while (!journal.gateIsOpen(id)) {
            LockSupport.parkNanos(50_000_000);
            if (Thread.interrupted() && interruptible) {
                throw new InterruptedException();
            }
        }
    }

    private interface Risky {
        void run() throws Exception;
    }

    private static void swallow(Risky work) {
        try {
            work.run();
        } catch (Exception swallowed) {
            // That is the mistake under test.
        }
    }

    private static final class Veto implements Synchronization {
        @Override
        public void beforeCompletion() {
            throw new IllegalStateException("vetoed");
        }

        @Override
        public void afterCompletion(int status) {}
    }
}
