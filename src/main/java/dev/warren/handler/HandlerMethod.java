package dev.warren.handler;

import dev.warren.Handles;
import dev.warren.config.SettingException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** A {@link Handles} method, and the way to call it. */
public record HandlerMethod(Method method, HandlerParameter parameter, Target target) {
    /** Calls the method by reflection, on an instance of its bean. */
    public interface Target {
        @Nullable
        Object invoke(Object argument) throws ReflectiveOperationException;
    }

    /** Throws {@link SettingException} if the method cannot be a handler. */
    public HandlerMethod(Method method, Target target) {
        this(method, SignatureRules.check(method), target);
        method.setAccessible(true); // its class need not be public
    }

    /** The queue's name or label. */
    public String queue() {
        return method.getAnnotation(Handles.class).value();
    }

    boolean takesList() {
        return parameter.shape() == HandlerParameter.Shape.DELIVERY_LIST;
    }

    boolean groupCommit() {
        return takesList() || method.getAnnotation(Handles.class).groupCommit();
    }

    /** Throws what the method threw. */
    Outcome call(Object argument) throws Exception {
        try {
            return Outcome.returned(target.invoke(argument));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception thrown ? thrown : e;
        }
    }

    /** Tells overloaded methods apart. */
    @Override
    public String toString() {
        return SignatureRules.name(method) + "("
                + parameter.bodyClasses().get(0).getSimpleName() + ")";
    }
}
