package dev.warren.reactive;

import dev.warren.config.QueueSettings;
import dev.warren.handler.Handler;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.HandlerParameter;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * The handler of an incoming channel. Its workers call the channel's methods themselves: a stream takes one message at a
 * time, and need not keep it on the thread of its transaction.
 */
final class IncomingChannel implements Handler {
    private static final Outcome.Outage HUNG =
            new Outcome.Outage("The channel still runs a method that ignored its timeout");

    final HandlerParameter parameter;
    private final List<ChannelMethod> chain;
    private final Consumer<Message<?>> end;
    private final HandlerInvoker invoker;
    private final boolean groupCommit;
    private final boolean serial;
    private final AtomicBoolean inSerialCall = new AtomicBoolean();

    IncomingChannel(QueueSettings queue, List<ChannelMethod> chain, Consumer<Message<?>> end, HandlerInvoker invoker) {
        this.parameter = HandlerParameter.of(ChannelGraph.payloadType(chain.get(0).method));
        this.chain = chain;
        this.end = end;
        this.invoker = invoker;
        this.groupCommit = queue.keys().flag("group-commit", false);
        // The specification promises a method one message at a time, so it need not be thread-safe.
        this.serial = queue.keys().text("workers").isEmpty() || queue.workers() == 1;
    }

    /** A serial channel has a second caller only after its queue has given up on the first. */
    @Override
    public Outcome handle(InboundMessage message) {
        if (serial && inSerialCall.getAndSet(true)) {
            return HUNG;
        }
        try {
            HandlerInvoker.Call<Throwable> call = payload -> new ChannelMessage().deliver(payload, chain, end);
            return invoker.invoke(message, chain.get(0).method, parameter, call);
        } finally {
            inSerialCall.set(false);
        }
    }

    @Override
    public boolean groupCommit() {
        return groupCommit;
    }

    @Override
    public boolean serial() {
        return serial;
    }

    @Override
    public Optional<Outcome.Outage> probe() {
        return inSerialCall.get() ? Optional.of(HUNG) : Optional.empty();
    }
}
