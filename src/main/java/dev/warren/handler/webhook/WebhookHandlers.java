package dev.warren.handler.webhook;

import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.config.Trust;
import dev.warren.handler.BuiltInHandler;
import dev.warren.handler.Handler;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.ssl.SSLContext;

/** Makes the handler for each queue with {@code handler=webhook}. */
@ApplicationScoped
class WebhookHandlers implements BuiltInHandler {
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
        return create(queue, Trust.context(settings), System.getenv(), scheduler, InstantSource.system());
    }

    static WebhookHandler create(
            QueueSettings queue,
            SSLContext tls,
            Map<String, String> environment,
            ScheduledExecutorService scheduler,
            InstantSource clock) {
        Signer signer = new Signer(queue.keys());
        return new WebhookHandler(WebhookClient.of(queue.keys(), tls, environment, scheduler), signer, clock);
    }
}
