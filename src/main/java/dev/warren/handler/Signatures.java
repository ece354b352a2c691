package dev.warren.handler;

import dev.warren.Delivery;
import dev.warren.config.SettingException;
import jakarta.transaction.Transactional;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Refuses {@link Handles} methods with which the promises cannot be kept. */
final class Signatures {
    private static final Set<Transactional.TxType> JOINING =
            Set.of(Transactional.TxType.REQUIRED, Transactional.TxType.MANDATORY, Transactional.TxType.SUPPORTS);

    private Signatures() {}

    static String name(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }

    static void check(Method method) {
        if (!Modifier.isPublic(method.getModifiers()) || Modifier.isStatic(method.getModifiers())) {
            throw wrong(method, "must be public, and not static");
        }
        if (method.getReturnType() != void.class) {
            throw wrong(method, "must return void: its work is done when it returns, and it sends through the Outbox");
        }
        if (method.getParameterCount() != 1 || !readable(method.getGenericParameterTypes()[0])) {
            throw wrong(
                    method,
                    "must take one parameter: String, byte[], a type that JSON-B can read, or a Delivery<T> of one of those");
        }
        Transactional own = Optional.ofNullable(method.getAnnotation(Transactional.class))
                .orElse(method.getDeclaringClass().getAnnotation(Transactional.class));
        if (own != null && !JOINING.contains(own.value())) {
            throw wrong(
                    method,
                    "must not be @Transactional(" + own.value()
                            + "): it has to run in the transaction that claims the message's id");
        }
        if (Arrays.stream(method.getAnnotations())
                .anyMatch(mark -> mark.annotationType().getSimpleName().equals("Asynchronous"))) {
            throw wrong(method, "must not be @Asynchronous: its message would be acked before its work was done");
        }
    }

    private static boolean readable(Type type) {
        if (type instanceof ParameterizedType generic) {
            return generic.getRawType() != Delivery.class || readable(generic.getActualTypeArguments()[0]);
        }
        return type instanceof Class<?> && type != Delivery.class;
    }

    private static SettingException wrong(Method method, String rule) {
        return new SettingException("The @Handles method " + name(method) + " " + rule + ".");
    }
}
