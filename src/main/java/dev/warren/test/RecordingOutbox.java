package dev.warren.test;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Outbox} that keeps its messages in memory. Under a {@link HandlerTester}, what a failed attempt sent or
 * cancelled is undone.
 */
public final class RecordingOutbox extends MessageRecorder implements Outbox {
    /** One call of {@link #cancel}, whether or not there was such a message. */
    public record Cancellation(String queue, String id) {}

    private record Sent(OutboundMessage message, @Nullable TestTransaction transaction) {
        boolean matches(Cancellation cancellation) {
            String queue = message.exchange().isEmpty() ? message.routingKey() : "";
            return queue.equals(cancellation.queue()) && cancellation.id().equals(message.id());
        }

        boolean isCancellable() {
            return Objects.equals(transaction, TestTransaction.current())
                    || requireNonNullElse(message.deliverAt(), Instant.MIN).isAfter(Instant.now());
        }
    }

    private final List<Sent> sent = new ArrayList<>();
    private final Set<Sent> cancelled = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Cancellation> cancellations = new ArrayList<>();

    @Override
    public String send(OutboundMessage message) {
        Sent one = new Sent(checked(message), TestTransaction.current());
        sent.add(one);
        TestTransaction.onRollback(() -> sent.remove(sent.size() - 1));
        return requireNonNull(one.message().id());
    }

    /** Removes the message from {@link #messages} if it is not due, or the same delivery sent it. */
    @Override
    public boolean cancel(String queue, String id) {
        Cancellation cancellation = new Cancellation(queue, id);
        List<Sent> found = sent.stream()
                .filter(one -> one.matches(cancellation) && one.isCancellable() && !cancelled.contains(one))
                .toList();
        cancelled.addAll(found);
        cancellations.add(cancellation);
        TestTransaction.onRollback(() -> {
            found.forEach(cancelled::remove);
            cancellations.remove(cancellations.size() - 1);
        });
        return !found.isEmpty();
    }

    @Override
    public List<OutboundMessage> messages() {
        return sent.stream()
                .filter(one -> !cancelled.contains(one))
                .map(Sent::message)
                .toList();
    }

    public List<Cancellation> cancellations() {
        return List.copyOf(cancellations);
    }
}
