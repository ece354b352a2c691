package dev.warren.reactive;

import dev.warren.config.SettingException;
import dev.warren.handler.ApplicationHandlers;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * Collects the application's channel methods. It names no type of Reactive Messaging, as the server may lack them.
 */
public class ChannelExtension implements Extension {
    static final String CONNECTOR = "warren-rabbitmq";

    private static final String INCOMING = "org.eclipse.microprofile.reactive.messaging.Incoming";
    private static final String OUTGOING = "org.eclipse.microprofile.reactive.messaging.Outgoing";

    private final boolean featurePresent = featurePresent();
    private final Map<Method, Bean<?>> methods = new ConcurrentHashMap<>();

    /** A setting that assigns a channel to this connector, if there is one. */
    public static Optional<String> settingThatUsesConnector() {
        Config config = ConfigProvider.getConfig();
        return StreamSupport.stream(config.getPropertyNames().spliterator(), false)
                .filter(key -> key.startsWith("mp.messaging.") && key.endsWith(".connector"))
                .filter(key -> CONNECTOR.equals(config.getConfigValue(key).getValue()))
                .findFirst();
    }

    void onBean(@Observes ProcessManagedBean<?> event) {
        for (AnnotatedMethod<?> method : event.getAnnotatedBeanClass().getMethods()) {
            if ((has(method, INCOMING) || has(method, OUTGOING))
                    && !method.getJavaMember().isBridge()) {
                methods.put(method.getJavaMember(), event.getBean());
            }
        }
    }

    /** Without the feature the annotations vanish, and the channels would be silent. */
    void requireFeature(@Observes AfterBeanDiscovery event) {
        if (!featurePresent) {
            settingThatUsesConnector()
                    .ifPresent(key -> event.<ApplicationHandlers>addBean()
                            .types(ApplicationHandlers.class)
                            .createWith(context -> () -> {
                                throw new SettingException(key + " is " + CONNECTOR
                                        + ", but server.xml lacks the feature mpReactiveMessaging-3.0.");
                            }));
        }
    }

    Map<Method, Bean<?>> methods() {
        return methods;
    }

    private static boolean has(AnnotatedMethod<?> method, String annotation) {
        return method.getAnnotations().stream()
                .anyMatch(mark -> mark.annotationType().getName().equals(annotation));
    }

    private static boolean featurePresent() {
        try {
            Class.forName(INCOMING);
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
