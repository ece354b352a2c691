package dev.warren.reactive;

import dev.warren.OutboundMessage;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.config.SettingException;
import dev.warren.message.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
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
final class OutgoingChannel implements Subscriber<Message<?>> {
    private static final Logger LOG = Logger.getLogger(OutgoingChannel.class.getName());

    /** How long an emitter's message waits if it was sent during start-up. */
    private static final Duration START_UP = Duration.ofMinutes(1);

    private record Pending(Message<?> message, Instant until) {}

    final ChannelSettings settings;

    private final boolean hasCaller;
    private final ChannelSender sender;
    private final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
    private final BlockingQueue<Pending> backlog = new LinkedBlockingQueue<>();
    private final AtomicInteger unsent = new AtomicInteger();

    private @Nullable Function<Object, OutboundMessage> addressing;
    private @Nullable Thread thread;
    private volatile boolean carriesReplies;
    private volatile boolean started;
    private volatile boolean failed;

    OutgoingChannel(ChannelSettings settings, boolean hasCaller, ChannelSender sender) {
        this.settings = settings;
        this.hasCaller = hasCaller;
        this.sender = sender;
    }

    /** Checks the settings. */
    void start() {
        carriesReplies = settings.carriesReplies();
        if (carriesReplies && !hasCaller) {
            throw new SettingException("The channel " + settings.channel()
                    + " has reply=true, but its messages come from no incoming channel of this connector.");
        }
        addressing();
        started = true;
        if (!hasCaller) {
            startThread();
        }
    }

    synchronized void stop() {
        if (thread != null) {
            thread.interrupt();
        }
        for (Pending left = backlog.poll(); left != null; left = backlog.poll()) {
            nack(left.message(), new PublishException(PublishStatus.NOT_SENT, null, "The application is stopping."));
        }
    }

    boolean failed() {
        return failed;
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
        if (carriesReplies) {
            send(message, ChannelMessage::reply);
        } else if (hasCaller && sender.inTransaction()) {
            send(message, sender::store);
        } else if (hasCaller && started && unsent.get() == 0) {
            send(message, sender::publish);
        } else {
            unsent.incrementAndGet();
            backlog.add(new Pending(message, hasCaller ? Instant.now().plus(START_UP) : Instant.MAX));
            startThread();
        }
    }

    @Override
    public void onError(Throwable failure) {
        failed = true;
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

    private synchronized void startThread() {
        if (thread == null) {
            thread = sender.newThread(this::sendBacklog);
            thread.setName("warren-channel-" + settings.channel());
            thread.start();
        }
    }

    private void sendBacklog() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                if (!hasCaller) {
                    subscription.get().request(1);
                }
                Pending next = backlog.take();
                send(next.message(), outbound -> sender.publishWithRetries(outbound, next.until(), settings.channel()));
                unsent.decrementAndGet();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            onError(e);
        }
    }

    private void send(Message<?> message, Consumer<OutboundMessage> transport) {
        try {
            transport.accept(addressing().apply(message.getPayload()));
        } catch (RuntimeException e) {
            // Many senders never look at the result. Their work must not commit without its message.
            sender.failCommit(e);
            nack(message, e);
            return;
        }
        settle(message::ack);
    }

    private void nack(Message<?> message, RuntimeException cause) {
        LOG.warning(() -> "The channel " + settings.channel() + " could not send a message: " + Texts.reason(cause));
        settle(() -> message.nack(cause));
    }

    /** An exception that left {@link #onNext} would end the channel. */
    private void settle(Supplier<CompletionStage<Void>> callback) {
        try {
            var unused = callback.get();
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, e, () -> "An ack or nack function failed on the channel " + settings.channel());
        }
    }
}
