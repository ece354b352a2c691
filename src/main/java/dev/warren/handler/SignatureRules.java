package dev.warren.handler;

import dev.warren.Handles;
import dev.warren.binding.BodyCodec;
import dev.warren.config.SettingException;
import jakarta.transaction.Transactional;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Refuses application methods with which the promises cannot be kept. */
public final class SignatureRules {
    public static final String READABLE =
            "String, byte[], a type that JSON-B can read, or a Delivery<T> of one of those";

    private static final Set<Transactional.TxType> JOINING =
            Set.of(Transactional.TxType.REQUIRED, Transactional.TxType.MANDATORY, Transactional.TxType.SUPPORTS);

    private static final Set<Class<?>> ASYNCHRONOUS = Set.of(Future.class, CompletionStage.class, Flow.Publisher.class);

    private SignatureRules() {}

    public static String name(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }

    /** Whether {@link HandlerInvoker} can make a value of the type from one message. */
    public static boolean readable(Type type) {
        HandlerParameter parameter = HandlerParameter.of(type);
        return parameter.isReadable() && parameter.shape() != HandlerParameter.Shape.DELIVERY_LIST;
    }

    /** The rule that the parameter breaks, if every message would be a dead letter. */
    public static Optional<String> cannotBeBuilt(HandlerParameter parameter) {
        return BodyCodec.whyUnbuildable(parameter.bodyType())
                .map(why -> "must take a type that JSON-B can build, but " + why);
    }

    /** The rule that the method breaks, if its work would be done outside its caller's transaction. */
    public static Optional<String> leavesTransaction(Method method) {
        Transactional own = Optional.ofNullable(method.getAnnotation(Transactional.class))
                .orElse(method.getDeclaringClass().getAnnotation(Transactional.class));
        if (own != null && !JOINING.contains(own.value())) {
            return Optional.of("must not be @Transactional(" + own.value()
                    + "): it has to run in the transaction that claims the message's id");
        }
        // Jakarta Concurrency, Enterprise Beans and Fault Tolerance each have one of this name.
        if (Stream.of(method.getAnnotations(), method.getDeclaringClass().getAnnotations())
                .flatMap(Arrays::stream)
                .map(Annotation::annotationType)
                .anyMatch(mark -> mark.getSimpleName().equals("Asynchronous"))) {
            return Optional.of("must not be @Asynchronous: its message would be acked before its work was done");
        }
        return Optional.empty();
    }

    /** Checks a {@link Handles} method, once the application's formats are known, and returns what it takes. */
    static HandlerParameter check(Method method) {
        if (!Modifier.isPublic(method.getModifiers()) || Modifier.isStatic(method.getModifiers())) {
            throw invalid(method, "must be public, and not static");
        }
        if (ASYNCHRONOUS.stream().anyMatch(type -> type.isAssignableFrom(method.getReturnType()))) {
            throw invalid(method, "must return void or its reply: its work has to be done when it returns");
        }
        HandlerParameter parameter =
                method.getParameterCount() == 1 ? HandlerParameter.of(method.getGenericParameterTypes()[0]) : null;
        if (parameter == null || !parameter.isReadable()) {
            throw invalid(method, "must take one parameter: " + READABLE + ", or a List<Delivery<T>>");
        }
        if (parameter.shape() == HandlerParameter.Shape.DELIVERY_LIST && method.getReturnType() != void.class) {
            throw invalid(method, "must return void: one value cannot be the reply to a list of messages");
        }
        Handles handles = method.getAnnotation(Handles.class);
        if (handles != null && !Collections.disjoint(List.of(handles.permanent()), List.of(handles.outage()))) {
            throw invalid(method, "must not list one exception class as both permanent and outage");
        }
        leavesTransaction(method).or(() -> cannotBeBuilt(parameter)).ifPresent(rule -> {
            throw invalid(method, rule);
        });
        return parameter;
    }

    private static SettingException invalid(Method method, String rule) {
        return new SettingException("The @Handles method " + name(method) + " " + rule + ".");
    }
}
