package dev.warren.handler;

import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import java.util.List;

/** A CDI bean that makes the handler for each queue whose {@code handler} setting is its name. */
public interface BuiltInHandler {
    String name();

    /** The keys under {@code warren.queue.LABEL.} that it takes, beside the common ones. */
    List<String> keys();

    /** Checks the settings, and throws {@link dev.warren.config.SettingException} for a wrong one. Does no I/O. */
    Handler create(QueueSettings queue, Settings settings);
}
