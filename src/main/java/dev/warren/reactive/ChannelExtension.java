package dev.warren.reactive;

import dev.warren.config.SettingException;
import dev.warren.handler.ApplicationHandlers;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * Collects the application's channel methods, and puts the {@link FailureInterceptor} around those that receive. It names
 * no type of Reactive Messaging, as the server may lack them.
 */
public class ChannelExtension implements Extension {
    static final String CONNECTOR = "warren-rabbitmq";

    private static final String INCOMING = "org.eclipse.microprofile.reactive.messaging.Incoming";
    private static final String OUTGOING = "org.eclipse.microprofile.reactive.messaging.Outgoing";

    private final boolean featurePresent = featurePresent();
    private final List<Method> methods = new CopyOnWriteArrayList<>();

    /** A setting that assigns a channel to this connector, if there is one. */
    public static Optional<String> settingThatUsesConnector() {
        Config config = ConfigProvider.getConfig();
        return StreamSupport.stream(config.getPropertyNames().spliterator(), false)
                .filter(key -> key.startsWith("mp.messaging.") && key.endsWith(".connector"))
                .filter(key -> CONNECTOR.equals(config.getConfigValue(key).getValue()))
                .findFirst();
    }

    <T> void addInterceptor(@Observes ProcessAnnotatedType<T> event) {
        if (featurePresent
                && event.getAnnotatedType().getMethods().stream().anyMatch(ChannelExtension::needsInterceptor)) {
            event.configureAnnotatedType()
                    .filterMethods(ChannelExtension::needsInterceptor)
                    .forEach(method -> method.add(FailureInterceptor.BINDING));
        }
    }

    void onBean(@Observes ProcessManagedBean<?> event) {
        for (AnnotatedMethod<?> method : event.getAnnotatedBeanClass().getMethods()) {
            if ((has(method, INCOMING) || has(method, OUTGOING))
                    && !method.getJavaMember().isBridge()) {
                methods.add(method.getJavaMember());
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

    List<Method> methods() {
        return methods;
    }

    static boolean interceptable(Method method) {
        return (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL)) == 0
                && !Modifier.isFinal(method.getDeclaringClass().getModifiers());
    }

    private static boolean needsInterceptor(AnnotatedMethod<?> method) {
        return has(method, INCOMING) && interceptable(method.getJavaMember());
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
