package dev.warren.reactive;

import dev.warren.OutboundMessage;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.message.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * An outgoing channel. What an emitter or a worker sends is dealt with on its thread, and so in its transaction. A
 * stream with no such caller is asked for one message at a time, once Warren has started.
 */
final class Sink implements Subscriber<Message<?>> {
    private static final Logger LOG = Logger.getLogger(Sink.class.getName());

    /** How long an emitter's message waits if it was sent during start-up. */
    private static final Duration START_UP = Duration.ofMinutes(1);

    private record Waiting(Message<?> message, Instant until) {}

    final ChannelSettings settings;

    private final boolean hasCaller;
    private final Dispatch dispatch;
    private final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
    private final BlockingQueue<Waiting> backlog = new LinkedBlockingQueue<>();
    private final AtomicInteger unsent = new AtomicInteger();

    private @Nullable Function<Object, OutboundMessage> addressing;
    private @Nullable Thread pump;
    private volatile boolean started;
    private volatile boolean dead;

    Sink(ChannelSettings settings, boolean hasCaller, Dispatch dispatch) {
        this.settings = settings;
        this.hasCaller = hasCaller;
        this.dispatch = dispatch;
    }

    /** Checks the settings. */
    void start() {
        addressing();
        started = true;
        if (!hasCaller) {
            startPump();
        }
    }

    synchronized void stop() {
        if (pump != null) {
            pump.interrupt();
        }
        for (Waiting left = backlog.poll(); left != null; left = backlog.poll()) {
            nack(left.message(), new PublishException(PublishStatus.NOT_SENT, null, "The application is stopping."));
        }
    }

    boolean dead() {
        return dead;
    }

    @Override
    public void onSubscribe(Subscription upstream) {
        subscription.complete(upstream);
        if (hasCaller) {
            // With any less, the runtime would buffer a message and send it later, from another thread.
            upstream.request(Long.MAX_VALUE);
        }
    }

    @Override
    public void onNext(Message<?> message) {
        if (hasCaller && dispatch.inTransaction()) {
            send(message, dispatch::store);
        } else if (hasCaller && started && unsent.get() == 0) {
            send(message, dispatch::publish);
        } else {
            unsent.incrementAndGet();
            backlog.add(new Waiting(message, hasCaller ? Instant.now().plus(START_UP) : Instant.MAX));
            startPump();
        }
    }

    @Override
    public void onError(Throwable failure) {
        dead = true;
        LOG.log(
                Level.SEVERE,
                failure,
                () -> "The stream into the channel " + settings.channel()
                        + " failed. The channel sends nothing more until the application restarts.");
    }

    @Override
    public void onComplete() {}

    private synchronized Function<Object, OutboundMessage> addressing() {
        if (addressing == null) {
            addressing = settings.addressing();
        }
        return addressing;
    }

    private synchronized void startPump() {
        if (pump == null) {
            pump = dispatch.newThread(this::pump);
            pump.setName("warren-channel-" + settings.channel());
            pump.start();
        }
    }

    private void pump() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                if (!hasCaller) {
                    subscription.get().request(1);
                }
                Waiting next = backlog.take();
                send(next.message(), outbound -> dispatch.publishPatiently(outbound, next.until(), settings.channel()));
                unsent.decrementAndGet();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            onError(e);
        }
    }

    private void send(Message<?> message, java.util.function.Consumer<OutboundMessage> way) {
        try {
            way.accept(addressing().apply(message.getPayload()));
        } catch (RuntimeException e) {
            // Many senders never look at the result. Their work must not commit without its message.
            dispatch.failCommit(e);
            nack(message, e);
            return;
        }
        tell(message::ack);
    }

    private void nack(Message<?> message, RuntimeException cause) {
        LOG.warning(() -> "The channel " + settings.channel() + " could not send a message: " + Texts.reason(cause));
        tell(() -> message.nack(cause));
    }

    /** An exception that left {@link #onNext} would end the channel. */
    private void tell(Supplier<CompletionStage<Void>> callback) {
        try {
            var unused = callback.get();
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, e, () -> "An ack or nack function failed on the channel " + settings.channel());
        }
    }
}
