package dev.warren.handler;

import dev.warren.Handles;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import jakarta.enterprise.inject.spi.WithAnnotations;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Notes each {@link Handles} method while CDI discovers beans. They are judged later, where errors can be readable. */
public class HandlesExtension implements Extension {
    record Marked(Bean<?> bean, Method method) {}

    private final List<Marked> marked = new CopyOnWriteArrayList<>();
    private final Set<Class<?>> notBeans = ConcurrentHashMap.newKeySet();

    void sawType(@Observes @WithAnnotations(Handles.class) ProcessAnnotatedType<?> event) {
        Class<?> type = event.getAnnotatedType().getJavaClass();
        if (!Modifier.isAbstract(type.getModifiers())) {
            notBeans.add(type);
        }
    }

    void sawBean(@Observes ProcessManagedBean<?> event) {
        notBeans.remove(event.getBean().getBeanClass());
        for (AnnotatedMethod<?> method : event.getAnnotatedBeanClass().getMethods()) {
            if (method.isAnnotationPresent(Handles.class)
                    && !method.getJavaMember().isBridge()) {
                marked.add(new Marked(event.getBean(), method.getJavaMember()));
            }
        }
    }

    List<Marked> marked() {
        return marked;
    }

    Set<Class<?>> notBeans() {
        return notBeans;
    }
}
