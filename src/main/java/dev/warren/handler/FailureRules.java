package dev.warren.handler;

import static java.util.Objects.requireNonNullElse;

import dev.warren.Handles;
import dev.warren.Outage;
import dev.warren.PermanentFailure;
import dev.warren.RetryLater;
import dev.warren.config.Durations;
import dev.warren.message.Texts;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Decides what an exception from an application's method means, as {@link Handles} describes. */
final class FailureRules {
    /** By name, as the server may lack Fault Tolerance. */
    private static final String CIRCUIT_OPEN =
            "org.eclipse.microprofile.faulttolerance.exceptions.CircuitBreakerOpenException";

    private FailureRules() {}

    static Outcome outcomeOf(Throwable thrown, Method method) {
        List<Throwable> causes = Texts.causes(thrown);
        for (Throwable cause : causes) {
            String reason =
                    requireNonNullElse(cause.getMessage(), cause.getClass().getName());
            if (cause instanceof PermanentFailure) {
                return Outcome.thrown(thrown);
            }
            if (cause instanceof RetryLater later) {
                Duration delay = Collections.min(List.of(later.delay(), Durations.MAX));
                return Outcome.retry(reason).withCause(thrown).withNotBefore(delay);
            }
            if (cause instanceof Outage) {
                return outage(reason, thrown);
            }
            if (classesOf(cause).anyMatch(type -> type.getName().equals(CIRCUIT_OPEN))) {
                return outage(cause.toString(), thrown);
            }
        }
        Outcome.Failed usual = Outcome.thrown(thrown);
        Handles handles = method.getAnnotation(Handles.class);
        if (handles == null) {
            return usual;
        }
        List<Class<?>> outages = List.of(handles.outage());
        List<Class<?>> permanents = List.of(handles.permanent());
        List<Class<?>> matches = causes.stream()
                .flatMap(cause -> classesOf(cause)
                        .filter(type -> outages.contains(type) || permanents.contains(type))
                        .limit(1))
                .toList();
        if (matches.stream().anyMatch(outages::contains)) {
            return outage(usual.error(), thrown);
        }
        return matches.isEmpty() ? usual : Outcome.permanent(usual.error()).withCause(thrown);
    }

    /** The most specific first. */
    private static Stream<Class<?>> classesOf(Throwable thrown) {
        return Stream.iterate(thrown.getClass(), type -> type != Object.class, Class::getSuperclass);
    }

    private static Outcome outage(String reason, Throwable thrown) {
        return new Outcome.Outage(
                Texts.forLog(Texts.withoutSqlCodes(reason)),
                Outcome.retry(reason).withCause(thrown));
    }
}
