package dev.warren.reactive;

import static java.util.Objects.requireNonNullElseGet;

import dev.warren.handler.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/** One message in a channel's methods. An ack or nack is only recorded here; the commit settles the message. */
final class ChannelMessage {
    private static final ThreadLocal<ChannelMessage> CURRENT = new ThreadLocal<>();

    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean acked;
    private @Nullable Object reply;

    /** Passes the payload through the methods, and what the last returns to {@code end}. Throws the first failure. */
    Outcome deliver(Object payload, List<ChannelMethod> chain, Consumer<Message<?>> end) throws Throwable {
        CURRENT.set(this);
        try {
            Message<?> message = Message.of(payload, this::ack, this::nack);
            for (ChannelMethod method : chain) {
                message = message == null ? null : method.call(message);
            }
            if (message != null) {
                end.accept(message);
            }
        } catch (Throwable thrown) {
            fail(thrown);
        } finally {
            CURRENT.remove();
        }
        Throwable failed = failure.get();
        if (failed != null) {
            throw failed;
        }
        return acked
                ? Outcome.returned(reply)
                : Outcome.retry(
                        "The channel's methods returned, but neither acked nor nacked the message. A method that"
                                + " takes a Message must call ack() or nack(), or pass it on with withPayload().");
    }

    /** Makes the payload the reply to the message that this thread is delivering. */
    static void reply(Object payload) {
        ChannelMessage message = CURRENT.get();
        if (message == null || message.reply != null) {
            throw new IllegalStateException(
                    "A reply channel takes one payload for each incoming message, on its thread.");
        }
        message.reply = payload;
    }

    /** The first failure stands, whatever is acked before or after it. */
    private void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    private CompletionStage<Void> ack() {
        acked = true;
        return CompletableFuture.completedFuture(null);
    }

    private CompletionStage<Void> nack(@Nullable Throwable reason) {
        fail(requireNonNullElseGet(reason, () -> new IllegalStateException("Nacked without a reason")));
        return CompletableFuture.completedFuture(null);
    }
}
