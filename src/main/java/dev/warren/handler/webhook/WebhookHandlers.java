package dev.warren.handler.webhook;

import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import dev.warren.config.Trust;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.Handler;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.InstantSource;
import java.util.List;

/** Makes the handler for each queue with {@code handler=webhook}. */
@ApplicationScoped
public class WebhookHandlers implements BuiltInHandler {
    @Resource
    ManagedScheduledExecutorService scheduler;

    @Override
    public String name() {
        return "webhook";
    }

    @Override
    public List<String> keys() {
        return List.of("url", "secret");
    }

    @Override
    public Handler create(QueueSettings queue, Settings settings) {
        return new WebhookHandler(
                queue.keys(), Trust.context(settings), System.getenv(), scheduler, InstantSource.system());
    }

    /** Without a {@code secret}, it does not sign. */
    public Handler forAlerts(SettingsSection keys, Settings settings) {
        WebhookClient client = WebhookClient.of(keys, Trust.context(settings), System.getenv(), scheduler);
        Signer signer = keys.text("secret").isPresent() ? new Signer(keys) : Signer.NONE;
        return new WebhookHandler(signer, client, InstantSource.system());
    }
}
