package dev.warren.runtime;

import dev.warren.CurrentDelivery;
import dev.warren.Handles;
import dev.warren.Outbox;
import dev.warren.Publisher;
import dev.warren.config.Packaging;
import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.reactive.ChannelExtension;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessInjectionPoint;
import jakarta.enterprise.inject.spi.WithAnnotations;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * Leaves Warren out of an application that has the library for {@code WarrenClient} alone, and so names no broker and
 * no queue. Such an application needs no database, and gets none of Warren's beans, threads or health checks.
 */
public class ClientOnlyExtension implements Extension {
    private static final Logger LOG = Logger.getLogger(ClientOnlyExtension.class.getName());
    private static final Set<String> NEED_WARREN = Set.of(
            Outbox.class.getName(),
            Publisher.class.getName(),
            CurrentDelivery.class.getName(),
            "com.rabbitmq.client.Channel");

    private final List<InjectionPoint> injections = new CopyOnWriteArrayList<>();
    private final List<String> users = new CopyOnWriteArrayList<>();
    private volatile boolean clientOnly;

    void decide(@Observes BeforeBeanDiscovery event) {
        if (Packaging.STOCK) {
            return;
        }
        clientOnly = !Settings.namesBrokerOrQueue(ConfigProvider.getConfig())
                && ChannelExtension.settingThatUsesConnector().isEmpty();
    }

    void veto(@Observes ProcessAnnotatedType<?> event) {
        String name = event.getAnnotatedType().getJavaClass().getName();
        if (clientOnly
                && name.startsWith("dev.warren.")
                && !name.startsWith("dev.warren.client.")
                && !name.startsWith("dev.warren.binding.")) {
            event.veto();
        }
    }

    void recordHandler(@Observes @WithAnnotations(Handles.class) ProcessAnnotatedType<?> event) {
        users.add(event.getAnnotatedType().getJavaClass().getName() + " has a @Handles method");
    }

    void recordInjection(@Observes ProcessInjectionPoint<?, ?> event) {
        if (clientOnly
                && NEED_WARREN.contains(event.getInjectionPoint().getType().getTypeName())) {
            injections.add(event.getInjectionPoint());
        }
    }

    void verify(@Observes AfterBeanDiscovery event, BeanManager beans) {
        if (!clientOnly) {
            return;
        }
        for (InjectionPoint point : injections) {
            Type type = point.getType();
            // The application may supply it itself.
            if (beans.getBeans(type, Any.Literal.INSTANCE).isEmpty()) {
                users.add(point.getMember().getDeclaringClass().getName() + " injects " + type.getTypeName());
            }
        }
        try {
            Settings.checkClientOnly(ConfigProvider.getConfig());
            if (!users.isEmpty()) {
                throw new SettingException("WARREN_BROKER_URI is not set, and " + users.get(0) + ".");
            }
            LOG.info("WARREN_BROKER_URI is not set, so this application has WarrenClient and no Warren of its own.");
        } catch (SettingException e) {
            event.addDefinitionError(new SettingException("Warren cannot start. " + e.getMessage()));
        }
    }
}
