package dev.warren.library.probe;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.warren.Delivery;
import dev.warren.OutboundMessage;
import dev.warren.PermanentFailure;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** Each accepted shape of method. They write a note, and then do what the message says. */
@ApplicationScoped
public class Receivers {
    /** A test holds this advisory lock to keep a message in the handler. */
    public static final int LOCK = 19;

    @Inject
    Notes notes;

    @Inject
    RequestCounter requestCounter;

    @Resource
    TransactionSynchronizationRegistry transaction;

    @Incoming("payload")
    public void payload(Delivery<String> delivery) throws IOException {
        boolean onWorker = Arrays.stream(Thread.currentThread().getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith("dev.warren.consumer."));
        notes.write(
                delivery.id(),
                "attempt " + delivery.attempt() + ", on worker " + onWorker + ", in transaction "
                        + (transaction.getTransactionStatus() == Status.STATUS_ACTIVE) + ", call "
                        + requestCounter.call());
        switch (delivery.body()) {
            case "throw once" -> {
                if (delivery.attempt() == 1) {
                    throw new IOException("quoting " + delivery.body());
                }
            }
            case "roll back" -> transaction.setRollbackOnly();
            case "permanent" -> throw new PermanentFailure("no retry can help");
            default -> {}
        }
    }

    @Incoming("message")
    @Transactional
    public CompletionStage<Void> message(Message<Delivery<String>> message) {
        notes.write(message.getPayload().id(), "seen");
        return switch (message.getPayload().body()) {
            case "nack" -> message.nack(new IllegalStateException("nacked"));
            case "forget" -> completedFuture(null);
            case "fail stage" -> CompletableFuture.failedFuture(new IllegalStateException("failed stage"));
            case "ack and throw" -> {
                var unused = message.ack();
                throw new IllegalStateException("thrown after ack");
            }
            case "ack and roll back" -> {
                transaction.setRollbackOnly();
                yield message.ack();
            }
            case "ack later" -> CompletableFuture.runAsync(() -> {}).thenComposeAsync(done -> message.ack());
            default -> message.ack();
        };
    }

    @Incoming("salutes")
    @Outgoing("greeting-replies")
    public String greet(String name) {
        return "Hello, " + name;
    }

    @Incoming("chain")
    @Outgoing("chain-middle")
    public String first(Delivery<String> delivery) {
        notes.write(delivery.id(), "seen");
        return delivery.body().equals("skip") ? null : delivery.body();
    }

    @Incoming("chain-middle")
    @Outgoing("chain-out")
    public Message<OutboundMessage> second(Message<String> message) {
        String text = message.getPayload();
        if (text.equals("throw")) {
            throw new IllegalStateException("thrown in the second method");
        }
        if (text.equals("roll back")) {
            transaction.setRollbackOnly();
        }
        return message.withPayload(
                OutboundMessage.toQueue(text.equals("invalid") ? "warren.dead" : "chain-out", text + "!")
                        .withId("out-" + text));
    }

    @Incoming("stuck")
    public void stuck(Delivery<String> delivery) {
        if (delivery.body().equals("hang")) {
            notes.awaitGate("stuck");
        }
        notes.write(delivery.id(), "attempt " + delivery.attempt());
    }

    @Incoming("side-by-side")
    public void sideBySide(String text) {
        if (text.equals("wait")) {
            notes.awaitGate("side-by-side");
        }
    }

    @Incoming("grouped")
    public void grouped(Integer number) {
        notes.run("insert into note values ('grouped', pg_current_xact_id()::text)");
        if (number < 0) {
            throw new PermanentFailure("negative");
        }
    }

    @Incoming("bulk")
    public void bulk(Integer number) {
        notes.write("bulk", number.toString());
        if (number == 300) {
            notes.run("select pg_advisory_xact_lock(" + LOCK + ")");
        }
    }
}
