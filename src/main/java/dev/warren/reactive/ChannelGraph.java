package dev.warren.reactive;

import dev.warren.config.SettingException;
import dev.warren.handler.HandlerParameter;
import dev.warren.handler.SignatureRules;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** How the application's methods join its channels, and which of them can run inside a worker's transaction. */
final class ChannelGraph {
    private static final Set<String> STREAMS =
            Set.of("Publisher", "PublisherBuilder", "Subscriber", "SubscriberBuilder", "Processor", "ProcessorBuilder");

    private final List<Method> methods;
    private final Function<String, Optional<String>> settings;

    ChannelGraph(List<Method> methods, Function<String, Optional<String>> settings) {
        this.methods = methods;
        this.settings = settings;
    }

    /** The methods that a message from this channel passes, in order. Throws if they cannot keep the promises. */
    List<Method> chainFrom(String channel) {
        Method method = receiverOf(channel)
                .orElseThrow(() -> new SettingException("The channel " + channel + " has no @Incoming method. A stream"
                        + " that is injected with @Channel would be read outside the transaction of its messages."));
        List<Method> chain = new ArrayList<>();
        if (method.getParameterCount() == 1 && !SignatureRules.readable(payloadType(method))) {
            throw invalid(method, "must take " + SignatureRules.READABLE + ", or a Message<T> of that");
        }
        while (!chain.contains(method)) {
            check(method);
            chain.add(method);
            Outgoing next = method.getAnnotation(Outgoing.class);
            if (next == null || connector("outgoing", next.value()).equals(Optional.of(ChannelExtension.CONNECTOR))) {
                break;
            }
            SettingException unsafeTarget = invalid(
                    method,
                    "must send to an @Incoming method or to a channel of " + ChannelExtension.CONNECTOR + ", which "
                            + next.value() + " is not: what it sent would stand even if its transaction rolled back");
            method = receiverOf(next.value()).orElseThrow(() -> unsafeTarget);
        }
        SignatureRules.cannotBeBuilt(HandlerParameter.of(payloadType(chain.get(0))))
                .ifPresent(rule -> {
                    throw invalid(chain.get(0), rule);
                });
        return chain;
    }

    /** Whether an outgoing channel's messages come from an emitter or a worker, whose transaction they belong to. */
    boolean hasCaller(String outgoingChannel) {
        String channel = outgoingChannel;
        Set<String> seen = new HashSet<>();
        List<Method> passed = new ArrayList<>();
        for (Optional<Method> sender = senderOf(channel);
                sender.isPresent() && seen.add(channel);
                sender = senderOf(channel)) {
            Incoming before = sender.get().getAnnotation(Incoming.class);
            if (before == null) {
                return false;
            }
            passed.add(sender.get());
            channel = before.value();
        }
        boolean called = connector("incoming", channel)
                .map(ChannelExtension.CONNECTOR::equals)
                .orElse(true);
        if (called) {
            passed.forEach(ChannelGraph::checkStaysOnItsThread);
        }
        return called;
    }

    static Type payloadType(Method method) {
        Type parameter = method.getGenericParameterTypes()[0];
        return parameter instanceof ParameterizedType generic && generic.getRawType() == Message.class
                ? generic.getActualTypeArguments()[0]
                : parameter;
    }

    private static void checkStaysOnItsThread(Method method) {
        Class<?> result = method.getReturnType();
        if (method.getParameterCount() != 1 || isStream(result) || isStream(method.getParameterTypes()[0])) {
            throw invalid(
                    method,
                    "must take one message and return at most one: a stream may hold a message back or move it to another"
                            + " thread, outside its transaction");
        }
        boolean acksItself =
                method.getParameterTypes()[0] == Message.class && !method.isAnnotationPresent(Outgoing.class);
        if (CompletionStage.class.isAssignableFrom(result) && !acksItself) {
            throw invalid(
                    method,
                    "must not return a CompletionStage: work that goes on after it returns is outside its transaction");
        }
    }

    private static void check(Method method) {
        checkStaysOnItsThread(method);
        if (method.getGenericParameterTypes()[0] == Message.class) {
            throw invalid(method, "must say what its Message holds, as in Message<Order>");
        }
        Acknowledgment acks = method.getAnnotation(Acknowledgment.class);
        if (acks != null
                && (acks.value() == Acknowledgment.Strategy.NONE
                        || acks.value() == Acknowledgment.Strategy.PRE_PROCESSING)) {
            throw invalid(
                    method,
                    "must not be @Acknowledgment(" + acks.value()
                            + "): a message is acked when its work has committed");
        }
        if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL)) != 0
                || Modifier.isFinal(method.getDeclaringClass().getModifiers())) {
            throw invalid(
                    method, "must not be private, static or final, or in a final class: CDI has to pass the call on");
        }
        SignatureRules.leavesTransaction(method).ifPresent(rule -> {
            throw invalid(method, rule);
        });
    }

    private static boolean isStream(Class<?> type) {
        String name = type.getName();
        return (STREAMS.contains(type.getSimpleName()) && (name.contains(".reactive") || name.contains(".Flow$")))
                || Arrays.stream(type.getInterfaces()).anyMatch(ChannelGraph::isStream);
    }

    private Optional<Method> receiverOf(String channel) {
        return methods.stream()
                .filter(method -> method.isAnnotationPresent(Incoming.class)
                        && method.getAnnotation(Incoming.class).value().equals(channel))
                .findFirst();
    }

    private Optional<Method> senderOf(String channel) {
        return methods.stream()
                .filter(method -> method.isAnnotationPresent(Outgoing.class)
                        && method.getAnnotation(Outgoing.class).value().equals(channel))
                .findFirst();
    }

    private Optional<String> connector(String direction, String channel) {
        return settings.apply(ChannelSettings.prefix(direction, channel) + "connector");
    }

    private static SettingException invalid(Method method, String rule) {
        return new SettingException("The @Incoming method " + SignatureRules.name(method) + " " + rule + ".");
    }
}
