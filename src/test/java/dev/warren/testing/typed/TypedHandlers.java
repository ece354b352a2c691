package dev.warren.testing.typed;

import dev.warren.CurrentDelivery;
import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.MessageType;
import dev.warren.Outage;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.Publisher;
import dev.warren.RetryLater;
import dev.warren.testing.app.Journal;
import dev.warren.testing.app.Note;
import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.PersistenceException;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.validation.constraints.NotBlank;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.ConnectException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Handlers with several types, events, declared failures and lists. They write to the scripted application's tables. */
@ApplicationScoped
public class TypedHandlers {
    @MessageType("typed.placed")
    public record Placed(String order) {}

    public record Paid(String order) {}

    @MessageType("typed.released")
    public record Released(String order) {}

    /** It fails until the test opens the gate of that name. */
    public record Charge(String gate, boolean listed) {}

    public record Row(@NotBlank String action) {}

    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Audited {}

    @Audited
    @Interceptor
    @Priority(Interceptor.Priority.APPLICATION)
    public static class Auditor {
        @Inject
        CurrentDelivery current;

        @Inject
        Journal journal;

        @AroundInvoke
        Object audit(InvocationContext call) throws Exception {
            Delivery<?> seen = current.get().orElseThrow();
            journal.run(
                    "insert into effect (queue, id, key) values ('audit', ?, ?)",
                    seen.headers().get("tenant") + " " + seen.timestamp() + " " + seen.appId() + " " + seen.userId()
                            + " " + seen.replyTo(),
                    "audit-" + seen.id());
            return call.proceed();
        }
    }

    @Inject
    Journal journal;

    @Inject
    Outbox outbox;

    @Inject
    Publisher publisher;

    @PersistenceContext
    EntityManager entities;

    @Resource
    TransactionSynchronizationRegistry transactions;

    @Audited
    @Handles("typed")
    public void on(Placed placed) {
        outbox.send("typed", new Paid(placed.order()));
    }

    @Handles("typed")
    public void on(Paid paid) {
        outbox.send(OutboundMessage.event(new Released(paid.order())).withKey(paid.order()));
        publisher.publish(new Released(paid.order() + "-at-once"));
    }

    @Handles("typed-subscriber")
    public void released(Delivery<Released> released) throws SQLException {
        journal.run(
                "insert into effect (queue, id, key) values ('subscriber', ?, ?)",
                released.queue() + " " + released.exchange() + " " + released.correlationId(),
                released.body().order());
    }

    @Handles("typed-other-subscriber")
    public void releasedToo(Delivery<Released> released) throws SQLException {
        released(released);
    }

    @Handles(value = "typed-bank", groupCommit = true, outage = ConnectException.class)
    public void charge(Delivery<Charge> charge) throws SQLException {
        journal.call(charge);
        if (!journal.gateIsOpen(charge.body().gate())) {
            throw charge.body().listed()
                    ? new IllegalStateException(new ConnectException("the bank refuses connections"))
                    : new Outage("the bank is down");
        }
        write(charge);
    }

    @Handles(value = "typed-bank", groupCommit = true)
    public void paid(Delivery<Paid> paid) throws SQLException {
        write(paid);
    }

    @Handles(value = "typed-list", permanent = PersistenceException.class)
    public void store(List<Delivery<Row>> rows) throws SQLException {
        for (Delivery<Row> row : rows) {
            journal.call(row);
            write(row);
            switch (row.body().action()) {
                case "throw" -> throw new IllegalStateException("a bad row");
                case "bad-flush" -> entities.persist(new Note(row.id(), null));
                case "rollback-only" -> transactions.setRollbackOnly();
                case "later" -> {
                    if (row.attempt() == 1) {
                        throw new RetryLater(Duration.ofMillis(1500), "not yet");
                    }
                }
                case "outage" -> {
                    if (!journal.gateIsOpen(row.key())) {
                        throw new Outage("the store is down");
                    }
                }
                default -> {}
            }
        }
    }

    @Handles("typed-ordered")
    public void storeInOrder(List<Delivery<Row>> rows) throws SQLException {
        store(rows);
    }

    @Handles(value = "typed-ordered", groupCommit = true)
    public void paidInOrder(Delivery<Paid> paid) throws SQLException {
        write(paid);
    }

    private void write(Delivery<?> delivery) throws SQLException {
        journal.run(
                "insert into effect (queue, id, key) values (?, ?, ?)",
                delivery.queue(),
                delivery.id(),
                delivery.key());
    }
}
