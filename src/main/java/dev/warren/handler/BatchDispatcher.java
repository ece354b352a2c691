package dev.warren.handler;

import dev.warren.Delivery;
import dev.warren.message.UnreadableMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The dispatcher of a queue on which a method takes a list. It binds every body before it calls any method. */
final class BatchDispatcher extends Dispatcher implements BatchHandler {
    /** One call of a method, with the places of its deliveries in the batch. */
    private record MethodCall(HandlerMethod method, List<Delivery<Object>> deliveries, List<Integer> indexes) {}

    private final boolean ordered;

    BatchDispatcher(List<HandlerMethod> methods, MethodTable table, boolean ordered, HandlerInvoker invoker) {
        super(methods, table, invoker);
        this.ordered = ordered;
    }

    @Override
    public List<Outcome> handleAll(List<InboundMessage> messages, UnaryOperator<Outcome> encodeReply) throws Exception {
        List<Outcome> outcomes = new ArrayList<>(Collections.nCopies(messages.size(), Outcome.HANDLED));
        for (MethodCall call : invoker.inRequestScope(() -> plan(messages, outcomes))) {
            HandlerMethod method = call.method();
            Outcome outcome = invoker.inRequestScope(() -> method.takesList()
                    ? method.call(call.deliveries())
                    : HandlerInvoker.deliver(call.deliveries().get(0), method.parameter(), method::call));
            Outcome encoded = encodeReply.apply(outcome);
            call.indexes().forEach(index -> outcomes.set(index, encoded));
        }
        return outcomes;
    }

    /** Returns the calls to make, and sets the outcome of each message that none of them takes. */
    private List<MethodCall> plan(List<InboundMessage> messages, List<Outcome> outcomes) {
        List<MethodCall> calls = new ArrayList<>();
        Map<HandlerMethod, MethodCall> open = new HashMap<>();
        for (int i = 0; i < messages.size(); i++) {
            try {
                HandlerMethod method = table.methodFor(messages.get(i).envelope());
                Delivery<Object> delivery = invoker.bind(messages.get(i), method.method(), method.parameter());
                MethodCall call = method.takesList() ? open.get(method) : null;
                if (call == null) {
                    if (ordered) {
                        open.clear(); // later messages must not join a call that comes before this one
                    }
                    call = new MethodCall(method, new ArrayList<>(), new ArrayList<>());
                    calls.add(call);
                    open.put(method, call);
                }
                call.deliveries().add(delivery);
                call.indexes().add(i);
            } catch (UnreadableMessage e) {
                if (ordered && messages.size() > 1) {
                    throw e; // later messages with its key must wait, so the batch is split before any method runs
                }
                outcomes.set(i, Outcome.thrown(e));
            }
        }
        return calls;
    }

    @Override
    public Outcome handle(InboundMessage message) {
        try {
            return BatchHandler.super.handle(message);
        } catch (Throwable thrown) {
            return outcomeOf(thrown, message.envelope());
        }
    }
}
