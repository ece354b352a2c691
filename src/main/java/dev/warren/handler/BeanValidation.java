package dev.warren.handler;

import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import jakarta.validation.Validator;
import jakarta.validation.groups.ConvertGroup;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a broken constraint a dead letter. {@code beans.xml} leaves it out where the server lacks the API. */
@Singleton
public class BeanValidation implements BodyValidator {
    private static final int MAX_VIOLATIONS_SHOWN = 5;

    /** Null where another feature brings the API without a provider. */
    private final @Nullable Validator validator;

    private final Map<Class<?>, Boolean> constrained = new ConcurrentHashMap<>();

    @Inject
    BeanValidation(Instance<Validator> validators) {
        this(validators.isUnsatisfied() ? null : validators.get());
    }

    private BeanValidation(@Nullable Validator validator) {
        this.validator = validator;
    }

    /** For use without a container, and so without a request scope. */
    public static HandlerInvoker invoker(@Nullable Validator validator) {
        return new HandlerInvoker(new BeanValidation(validator));
    }

    @Override
    public void validate(Object body, Method method) {
        if (validator != null) {
            validate(validator, body, "", method);
        }
    }

    @Override
    public Throwable translate(Throwable thrown, Method method) {
        for (Throwable cause : Texts.causes(thrown)) {
            if (cause instanceof ConstraintViolationException refusal
                    && refusal.getConstraintViolations() != null
                    && refusal.getConstraintViolations().stream()
                            .anyMatch(violation -> isParameterOf(method, violation))) {
                return invalid(refusal.getConstraintViolations(), "");
            }
        }
        return thrown;
    }

    /** A body that is a list or a map has no class of its own on which to put {@code @Valid}, so its items are checked. */
    private void validate(Validator validator, @Nullable Object value, String path, Method method) {
        if (value instanceof Optional<?> optional) {
            validate(validator, optional.orElse(null), path, method);
        } else if (value instanceof Object[] items) {
            validate(validator, Arrays.asList(items), path, method);
        } else if (value instanceof Collection<?> items) {
            int index = 0;
            for (Object item : items) {
                validate(validator, item, path + "[" + index++ + "]", method);
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> validate(validator, item, path + "[" + key + "]", method));
        } else if (value != null && isConstrained(validator, value.getClass())) {
            Set<ConstraintViolation<Object>> violations = validator.validate(value);
            if (!violations.isEmpty() && !choosesGroups(method)) {
                throw invalid(violations, path);
            }
        }
    }

    private boolean isConstrained(Validator validator, Class<?> type) {
        return constrained.computeIfAbsent(
                type, same -> validator.getConstraintsForClass(type).isBeanConstrained());
    }

    /** Then the default group does not apply, and the container checks the parameter. */
    private static boolean choosesGroups(Method method) {
        return method.getParameters()[0].getAnnotationsByType(ConvertGroup.class).length > 0;
    }

    private static boolean isParameterOf(Method method, ConstraintViolation<?> violation) {
        Path.Node first = violation.getPropertyPath().iterator().next();
        return violation.getExecutableParameters() != null
                && method.getDeclaringClass().isInstance(violation.getRootBean())
                && first.getKind() == ElementKind.METHOD
                && first.getName().equals(method.getName())
                && first.as(Path.MethodNode.class)
                        .getParameterTypes()
                        .equals(Arrays.asList(method.getParameterTypes()));
    }

    private static UnreadableMessage invalid(Set<? extends ConstraintViolation<?>> violations, String prefix) {
        return new UnreadableMessage(violations.stream()
                .map(violation ->
                        subject(prefix, violation.getPropertyPath()) + Texts.clip(violation.getMessage(), 200))
                .sorted()
                .limit(MAX_VIOLATIONS_SHOWN)
                .collect(Collectors.joining("; ", "The body is not valid: ", ".")));
    }

    private static String subject(String prefix, Path path) {
        StringBuilder field = new StringBuilder(prefix);
        for (Path.Node node : path) {
            Object position = node.getIndex() != null ? node.getIndex() : node.getKey();
            if (position != null) {
                field.append('[').append(position).append(']');
            }
            if (node.getKind() == ElementKind.PROPERTY) {
                field.append(field.isEmpty() ? "" : ".").append(node.getName());
            }
        }
        return field.isEmpty() ? "" : "the field " + Texts.clip(field.toString(), 200) + " ";
    }
}
