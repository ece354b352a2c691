package dev.warren.handler.email;

import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.Handler;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

/** Makes the handler for each queue with {@code handler=email}. */
@ApplicationScoped
class EmailHandlers implements BuiltInHandler {
    @Resource
    ManagedScheduledExecutorService scheduler;

    @Override
    public String name() {
        return "email";
    }

    @Override
    public List<String> keys() {
        return List.of("from");
    }

    @Override
    public Handler create(QueueSettings queue, Settings settings) {
        return new EmailHandler(queue, SmtpSettings.read(settings, scheduler), scheduler);
    }
}
