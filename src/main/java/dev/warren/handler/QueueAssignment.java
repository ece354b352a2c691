package dev.warren.handler;

import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue and who handles it.
 *
 * @param handlerName a built-in handler's name, {@code none}, or where the application's handler is
 * @param handler null for {@code none} and {@code dead-letters}
 */
public record QueueAssignment(
        QueueSettings queue, String handlerName, @Nullable Handler handler) {
    private static final String NONE = "none";

    /** Pairs every queue with exactly one handler, or throws {@link SettingException}. */
    public static List<QueueAssignment> of(
            Settings settings, List<BuiltInHandler> builtIns, List<ApplicationHandlers.Found> found) {
        Map<String, BuiltInHandler> byName = new TreeMap<>();
        builtIns.forEach(builtIn -> byName.put(builtIn.name(), builtIn));
        Map<String, List<String>> keys = new TreeMap<>(Map.of(QueueSettings.DEAD_LETTERS, List.of("origin")));
        builtIns.forEach(builtIn -> keys.put(builtIn.name(), builtIn.keys()));
        String names = String.join(", ", keys.keySet()) + ", " + NONE;
        for (QueueSettings queue : settings.queues()) {
            if (queue.handler() != null && queue.handled() && !keys.containsKey(queue.handler())) {
                throw queue.keys().bad("handler", "one of " + names + "; or left out for a Java handler");
            }
        }
        settings.refuseUnknownKeys(
                found.stream()
                        .map(handler -> settings.javaQueue(handler.queue()))
                        .toList(),
                keys);

        Map<String, QueueAssignment> assignments = new TreeMap<>();
        for (ApplicationHandlers.Found handler : found) {
            QueueSettings given = settings.javaQueue(handler.queue());
            if (given.handler() != null) {
                throw given.keys().bad("handler", "left out, because " + handler.origin() + " handles that queue");
            }
            given.refuseOtherGroupCommit(handler.handler().groupCommit());
            QueueSettings queue = given.withBindings(settings.eventsExchange(), handler.eventTypes());
            QueueAssignment other =
                    assignments.put(queue.name(), new QueueAssignment(queue, handler.origin(), handler.handler()));
            if (other != null) {
                throw new SettingException(
                        "Both " + other.handlerName() + " and " + handler.origin() + " handle the queue " + queue.name()
                                + ". A channel shares its queue with no other handler; bind two queues to an exchange to have two.");
            }
        }
        for (QueueSettings queue : settings.queues()) {
            if (!assignments.containsKey(queue.name())) {
                String name = queue.keys()
                        .required("handler", "one of " + names + ", as no Java handler takes the queue " + queue.name())
                        .toLowerCase(Locale.ROOT);
                BuiltInHandler builtIn = byName.get(name);
                QueueAssignment assignment =
                        new QueueAssignment(queue, name, builtIn == null ? null : builtIn.create(queue, settings));
                queue.refuseOtherGroupCommit(assignment.groupCommit());
                assignments.put(queue.name(), assignment);
            }
        }
        return List.copyOf(assignments.values());
    }

    public boolean groupCommit() {
        return handler != null && handler.groupCommit();
    }
}
