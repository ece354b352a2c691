package dev.warren.handler;

import dev.warren.Handles;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Vetoed;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import jakarta.enterprise.inject.spi.WithAnnotations;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Collects {@link Handles} methods while CDI discovers beans. They are checked later, where errors can be readable. */
public class HandlesExtension implements Extension {
    record BeanMethod(Bean<?> bean, Method method) {}

    private final List<BeanMethod> beanMethods = new CopyOnWriteArrayList<>();
    private final Set<Class<?>> classes = ConcurrentHashMap.newKeySet();

    void onType(@Observes @WithAnnotations(Handles.class) ProcessAnnotatedType<?> event) {
        found(event.getAnnotatedType().getJavaClass());
    }

    void onBean(@Observes ProcessManagedBean<?> event) {
        for (AnnotatedMethod<?> method : event.getAnnotatedBeanClass().getMethods()) {
            if (method.isAnnotationPresent(Handles.class)
                    && !method.getJavaMember().isBridge()) {
                beanMethods.add(new BeanMethod(event.getBean(), method.getJavaMember()));
            }
        }
    }

    void found(Class<?> type) {
        classes.add(type);
    }

    List<BeanMethod> beanMethods() {
        return beanMethods;
    }

    /** The names of the annotated methods that no bean has, and that would never be called. */
    List<String> methodsWithoutBean() {
        List<Method> called = beanMethods.stream().map(BeanMethod::method).toList();
        return classes.stream()
                .filter(type -> !type.isAnnotationPresent(Vetoed.class)
                        && !type.getPackage().isAnnotationPresent(Vetoed.class))
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method ->
                        method.isAnnotationPresent(Handles.class) && !method.isBridge() && !called.contains(method))
                .map(SignatureRules::name)
                .sorted()
                .toList();
    }
}
