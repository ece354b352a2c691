package dev.warren.handler;

import dev.warren.MessageTypes;
import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.config.ValueSource;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses among one queue's methods by the type of a message. */
final class MethodTable {
    private static final String SPRING_HEADER = "__TypeId__";

    private final ValueSource source;
    private final String eventsExchange;
    private final @Nullable HandlerMethod only;

    /** The events that {@link #only} has the queue bound for. Empty if it has none, or the settings bind more. */
    private final List<String> subscribedTypes;

    private final Map<String, HandlerMethod> byType = new HashMap<>();

    /** For a type that is a Java class name. A null value marks a simple name that two methods share. */
    private final Map<String, @Nullable HandlerMethod> bySimpleName = new HashMap<>();

    /** Throws {@link SettingException} unless each type has one method. */
    MethodTable(List<HandlerMethod> methods, QueueSettings queue, String eventsExchange) {
        this.source = queue.messageType();
        this.eventsExchange = eventsExchange;
        only = methods.size() == 1 ? methods.get(0) : null;
        boolean boundBySettings =
                queue.bindings().stream().anyMatch(binding -> binding.exchange().equals(eventsExchange));
        subscribedTypes =
                only == null || boundBySettings ? List.of() : only.parameter().eventTypes();
        if (only == null) {
            methods.forEach(method -> method.parameter().bodyClasses().forEach(type -> add(type, method)));
        }
    }

    private void add(Class<?> type, HandlerMethod method) {
        String name = MessageTypes.of(type)
                .orElseThrow(() -> new SettingException("The queue " + method.queue() + " has several @Handles methods,"
                        + " so " + method + " must take a class of the application's, whose type chooses the method."));
        HandlerMethod other = byType.put(name, method);
        if (other != null && !other.equals(method)) {
            throw new SettingException("Both " + other + " and " + method + " handle the type " + name
                    + " on the queue " + method.queue() + ". A type has one method; use two queues to have two.");
        }
        // A declared name such as billing.Created must not match orders.Created.
        if (MessageTypes.declared(type).isEmpty() || source.path().equalsIgnoreCase(SPRING_HEADER)) {
            bySimpleName.put(type.getSimpleName(), bySimpleName.containsKey(type.getSimpleName()) ? null : method);
        }
    }

    /** Throws {@link UnreadableMessage} if no method takes the message. */
    HandlerMethod methodFor(Envelope envelope) {
        if (only != null) {
            refuseEventOfRemovedMethod(envelope);
            return only;
        }
        String type = envelope.value(source);
        if (type == null) {
            type = envelope.value(ValueSource.TYPE); // which is where Warren's own senders put it
        }
        if (type == null) {
            throw unknown("The message has no type, which the queue's message-type takes from "
                    + (source.equals(ValueSource.TYPE) ? "the AMQP property type" : source));
        }
        HandlerMethod method = byType.get(type);
        if (method == null) {
            method = bySimpleName.get(type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1));
        }
        if (method == null) {
            throw unknown("No method takes the type " + Texts.forLog(type));
        }
        return method;
    }

    /** Such events may still be queued when one method is left, which would take them for its own. */
    private void refuseEventOfRemovedMethod(Envelope envelope) {
        if (subscribedTypes.isEmpty()
                || !envelope.exchange().equals(eventsExchange)
                || subscribedTypes.contains(envelope.routingKey())) {
            return;
        }
        String type = envelope.value(source);
        if (type == null || !subscribedTypes.contains(type)) {
            throw unknown("No method takes the event " + Texts.forLog(envelope.routingKey()));
        }
    }

    private UnreadableMessage unknown(String problem) {
        Set<String> known = new TreeSet<>(only == null ? byType.keySet() : subscribedTypes);
        return new UnreadableMessage(problem + ". The known types are " + String.join(", ", known) + ".");
    }
}
