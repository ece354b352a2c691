package dev.warren.handler.email;

import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.Handler;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.mail.internet.InternetAddress;
import java.util.List;

/** Makes the handler for each queue with {@code handler=email}. */
@ApplicationScoped
public class EmailHandlers implements BuiltInHandler {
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

    /** It sends from {@code from} or, if that is not set, from the first address of {@code email}. */
    public Handler forAlerts(SettingsSection keys, Settings settings) {
        InternetAddress from = keys.text("from").isPresent()
                ? EmailHandler.sender(keys)
                : alertRecipients(keys).get(0);
        return new EmailHandler(from, SmtpSettings.read(settings, scheduler), scheduler);
    }

    public static List<InternetAddress> alertRecipients(SettingsSection keys) {
        return EmailHandler.addresses(keys, "email", "up to 10 addresses, with commas between them", 10).stream()
                .distinct()
                .toList();
    }
}
