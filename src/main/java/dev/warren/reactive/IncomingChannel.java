package dev.warren.reactive;

import static java.util.Objects.requireNonNull;

import dev.warren.handler.Handler;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.HandlerParameter;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * An incoming channel. It has no buffer, so the runtime calls the application's methods on the thread that emits, which
 * is a worker inside its transaction.
 */
final class IncomingChannel implements Publisher<Message<?>>, Subscription {
    final ChannelSettings settings;

    private @Nullable Subscriber<? super Message<?>> subscriber;
    private long demand;
    private boolean emitting;
    private boolean cancelled;

    IncomingChannel(ChannelSettings settings) {
        this.settings = settings;
    }

    Handler handler(List<Method> chain, HandlerParameter parameter, HandlerInvoker invoker) {
        HandlerInvoker.Call<Throwable> call = payload -> emit(payload, chain);
        return new Handler() {
            @Override
            public Outcome handle(InboundMessage message) {
                return invoker.invoke(message, chain.get(0), parameter, call);
            }

            @Override
            public boolean serial() {
                return true;
            }

            @Override
            public Optional<Outcome.Outage> probe() {
                return outage();
            }
        };
    }

    @Override
    public void subscribe(Subscriber<? super Message<?>> downstream) {
        synchronized (this) {
            subscriber = downstream;
        }
        downstream.onSubscribe(this);
    }

    @Override
    public synchronized void request(long more) {
        demand = more > Long.MAX_VALUE - demand ? Long.MAX_VALUE : demand + more;
    }

    @Override
    public synchronized void cancel() {
        cancelled = true;
    }

    synchronized boolean failed() {
        return cancelled;
    }

    private Outcome emit(Object payload, List<Method> chain) throws Throwable {
        Subscriber<? super Message<?>> downstream;
        synchronized (this) {
            Optional<Outcome.Outage> outage = outage();
            if (outage.isPresent()) {
                return outage.get();
            }
            downstream = requireNonNull(subscriber);
            demand--;
            emitting = true;
        }
        try {
            return new ChannelMessage(chain).deliver(payload, downstream::onNext);
        } finally {
            synchronized (this) {
                emitting = false;
            }
        }
    }

    /** None of these is a message's fault, so the queue waits and says why. */
    private synchronized Optional<Outcome.Outage> outage() {
        String state = cancelled
                ? "has been cancelled by Reactive Messaging. Restart the application"
                : emitting
                        ? "still runs a method that ignored its timeout"
                        : demand <= 0 ? "asks for no messages" : null;
        return Optional.ofNullable(state)
                .map(why -> new Outcome.Outage("The channel " + settings.channel() + " " + why));
    }
}
