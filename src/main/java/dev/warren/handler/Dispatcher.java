package dev.warren.handler;

import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.message.Envelope;
import dev.warren.message.UnreadableMessage;
import java.util.List;

/** The handler of a queue with {@code @Handles} methods: calls the one for each message's type. It needs no container. */
public class Dispatcher implements Handler {
    final MethodTable table;
    final HandlerInvoker invoker;
    private final boolean groupCommit;

    Dispatcher(List<HandlerMethod> methods, MethodTable table, HandlerInvoker invoker) {
        this.table = table;
        this.invoker = invoker;
        this.groupCommit = methods.stream().allMatch(HandlerMethod::groupCommit);
    }

    /** Takes all methods of one queue. Throws {@link SettingException} if a message's type cannot choose among them. */
    public static Dispatcher of(
            List<HandlerMethod> methods, QueueSettings queue, String eventsExchange, HandlerInvoker invoker) {
        MethodTable table = new MethodTable(methods, queue, eventsExchange);
        return methods.stream().anyMatch(HandlerMethod::takesList)
                ? new BatchDispatcher(methods, table, queue.ordered(), invoker)
                : new Dispatcher(methods, table, invoker);
    }

    /** Returns the outcome, also if no method takes the message, its body does not bind, or the method throws. */
    @Override
    public Outcome handle(InboundMessage message) {
        try {
            HandlerMethod method = table.methodFor(message.envelope());
            return invoker.invoke(message, method.method(), method.parameter(), method::call);
        } catch (UnreadableMessage e) {
            return Outcome.thrown(e);
        }
    }

    @Override
    public Outcome outcomeOf(Throwable thrown, Envelope message) {
        return destinationOf(message) instanceof HandlerMethod method
                ? invoker.outcomeOf(thrown, method.method())
                : Outcome.thrown(thrown);
    }

    /** Each method may depend on another system. */
    @Override
    public Object destinationOf(Envelope message) {
        try {
            return table.methodFor(message);
        } catch (UnreadableMessage noMethod) {
            return this;
        }
    }

    @Override
    public boolean groupCommit() {
        return groupCommit;
    }
}
