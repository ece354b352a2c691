package dev.warren.handler;

import java.util.List;

/** A CDI bean that finds handlers in the application's own code. */
public interface ApplicationHandlers {
    /**
     * A handler and the queue that it asks for.
     *
     * @param queue the queue's name or label
     * @param origin where the handler is, for messages; such as {@code Orders.place}
     * @param eventTypes the message types that the queue subscribes to
     */
    record Found(String queue, String origin, Handler handler, List<String> eventTypes) {}

    /** Called once, at start-up. Throws {@link dev.warren.config.SettingException} for a handler that cannot work. */
    List<Found> find();
}
