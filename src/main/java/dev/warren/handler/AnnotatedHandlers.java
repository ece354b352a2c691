package dev.warren.handler;

import static java.util.Objects.requireNonNullElse;

import dev.warren.Handles;
import dev.warren.config.SettingException;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** Makes a handler of each {@link Handles} method. */
@Singleton
class AnnotatedHandlers implements ApplicationHandlers {
    private final BeanManager beans;
    private final HandlerInvoker invoker;

    @Inject
    AnnotatedHandlers(BeanManager beans, HandlerInvoker invoker) {
        this.beans = beans;
        this.invoker = invoker;
    }

    @Override
    public List<Found> find() {
        HandlesExtension discovered = beans.getExtension(HandlesExtension.class);
        List<String> orphans = discovered.orphans();
        if (!orphans.isEmpty()) {
            throw new SettingException("No CDI bean has the @Handles method " + String.join(", ", orphans)
                    + ". Put it in an @ApplicationScoped class, in an archive that CDI scans.");
        }
        List<Found> found = new ArrayList<>();
        for (HandlesExtension.BeanMethod beanMethod : discovered.beanMethods()) {
            Method method = beanMethod.method();
            SignatureRules.check(method);
            method.setAccessible(true); // its class need not be public
            Handles handles = method.getAnnotation(Handles.class);
            found.add(new Found(
                    handles.value(),
                    SignatureRules.name(method),
                    new MethodHandler(beanMethod.bean(), method, handles.groupCommit())));
        }
        return found;
    }

    private final class MethodHandler implements Handler {
        private final Bean<?> bean;
        private final Method method;
        private final Type parameter;
        private final boolean groupCommit;

        MethodHandler(Bean<?> bean, Method method, boolean groupCommit) {
            this.bean = bean;
            this.method = method;
            this.parameter = method.getGenericParameterTypes()[0];
            this.groupCommit = groupCommit;
        }

        @Override
        public Outcome handle(InboundMessage message) {
            return invoker.invoke(message, method, parameter, this::call);
        }

        @Override
        public boolean groupCommit() {
            return groupCommit;
        }

        private Outcome call(Object argument) throws Throwable {
            CreationalContext<?> dependents = beans.createCreationalContext(bean);
            try {
                return Outcome.returned(
                        method.invoke(beans.getReference(bean, bean.getBeanClass(), dependents), argument));
            } catch (InvocationTargetException e) {
                throw requireNonNullElse(e.getCause(), e);
            } finally {
                dependents.release();
            }
        }
    }
}
