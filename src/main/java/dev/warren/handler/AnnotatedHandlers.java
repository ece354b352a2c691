package dev.warren.handler;

import dev.warren.Handles;
import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a handler of each queue's {@link Handles} methods. */
@Singleton
class AnnotatedHandlers implements ApplicationHandlers {
    private final BeanManager beans;
    private final HandlerInvoker invoker;
    private final Settings settings;

    @Inject
    AnnotatedHandlers(BeanManager beans, HandlerInvoker invoker, Settings settings) {
        this.settings = settings;
        this.beans = beans;
        this.invoker = invoker;
    }

    @Override
    public List<Found> find() {
        HandlesExtension discovered = beans.getExtension(HandlesExtension.class);
        List<String> withoutBean = discovered.methodsWithoutBean();
        if (!withoutBean.isEmpty()) {
            throw new SettingException("No CDI bean has the @Handles method " + String.join(", ", withoutBean)
                    + ". Put it in an @ApplicationScoped class, in an archive that CDI scans.");
        }
        return discovered.beanMethods().stream()
                .map(one -> new HandlerMethod(one.method(), argument -> call(one.bean(), one.method(), argument)))
                .collect(Collectors.groupingBy(
                        method -> settings.javaQueue(method.queue()).name()))
                .values()
                .stream()
                .map(this::found)
                .toList();
    }

    private Found found(List<HandlerMethod> methods) {
        QueueSettings queue = settings.javaQueue(methods.get(0).queue());
        return new Found(
                methods.get(0).queue(),
                methods.stream()
                        .map(method -> SignatureRules.name(method.method()))
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(", ")),
                Dispatcher.of(methods, queue, settings.eventsExchange(), invoker),
                methods.stream()
                        .flatMap(method -> method.parameter().eventTypes().stream())
                        .toList());
    }

    private @Nullable Object call(Bean<?> bean, Method method, Object argument) throws ReflectiveOperationException {
        CreationalContext<?> dependents = beans.createCreationalContext(bean);
        try {
            return method.invoke(beans.getReference(bean, bean.getBeanClass(), dependents), argument);
        } finally {
            dependents.release();
        }
    }
}
