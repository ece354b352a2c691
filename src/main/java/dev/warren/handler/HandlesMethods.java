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
class HandlesMethods implements ApplicationHandlers {
    private final BeanManager beans;
    private final RequestScope requestScope;

    @Inject
    HandlesMethods(BeanManager beans, RequestScope requestScope) {
        this.beans = beans;
        this.requestScope = requestScope;
    }

    @Override
    public List<Found> find() {
        HandlesExtension discovered = beans.getExtension(HandlesExtension.class);
        discovered.notBeans().stream().findFirst().ifPresent(type -> {
            throw new SettingException(
                    type.getName() + " has a @Handles method but is not a CDI bean. Make it @ApplicationScoped.");
        });
        List<Found> found = new ArrayList<>();
        for (HandlesExtension.Marked marked : discovered.marked()) {
            Method method = marked.method();
            Signatures.check(method);
            method.setAccessible(true); // its class need not be public
            Handles handles = method.getAnnotation(Handles.class);
            found.add(new Found(
                    handles.value(),
                    Signatures.name(method),
                    new MethodHandler(marked.bean(), method, handles.groupCommit())));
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
        public Outcome handle(InboundMessage job) throws Exception {
            Object argument = Bodies.read(job, parameter);
            return requestScope.call(() -> invoke(argument));
        }

        @Override
        public boolean groupCommit() {
            return groupCommit;
        }

        private Outcome invoke(Object argument) throws IllegalAccessException {
            CreationalContext<?> dependents = beans.createCreationalContext(bean);
            try {
                method.invoke(beans.getReference(bean, bean.getBeanClass(), dependents), argument);
                return Outcome.HANDLED;
            } catch (InvocationTargetException e) {
                return Outcome.thrown(requireNonNullElse(e.getCause(), e));
            } finally {
                dependents.release();
            }
        }
    }
}
