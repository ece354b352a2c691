package dev.warren.handler;

import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.annotation.HandlesTypes;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reports the classes with a {@link Handles} method that the web container finds. CDI sees only those it discovers. */
@HandlesTypes(Handles.class)
@Singleton
public class HandlesScanner implements ServletContainerInitializer {
    private static final String ATTRIBUTE = HandlesScanner.class.getName();

    /** CDI cannot be reached yet, so the classes wait in the context. */
    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        if (classes != null) {
            context.setAttribute(ATTRIBUTE, classes.toArray(Class<?>[]::new));
        }
    }

    void report(@Observes @Initialized(ApplicationScoped.class) ServletContext context, BeanManager beans) {
        if (context.getAttribute(ATTRIBUTE) instanceof Class<?>[] classes) {
            List.of(classes).forEach(beans.getExtension(HandlesExtension.class)::found);
        }
    }
}
