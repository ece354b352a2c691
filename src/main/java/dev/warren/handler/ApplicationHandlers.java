package dev.warren.handler;

import java.util.List;

/** A CDI bean that finds handlers in the application's own code. */
public interface ApplicationHandlers {
    /**
     * A handler and the queue that it asks for.
     *
     * @param queue the queue's name or label
     * @param origin where the handler is, for messages; such as {@code Orders.place}
     */
    record Found(String queue, String origin, Handler handler) {}

    /** Called once, at start-up. Throws {@link dev.warren.config.SettingException} for a handler that cannot work. */
    List<Found> find();
}
