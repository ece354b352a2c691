package dev.warren.test;

import static dev.warren.test.HandlerResult.Outcome.DEAD_LETTER;
import static dev.warren.test.HandlerResult.Outcome.OUTAGE;
import static dev.warren.test.HandlerResult.Outcome.PROCESSED;
import static dev.warren.test.HandlerResult.Outcome.RETRY;

import dev.warren.BodyFormat;
import dev.warren.CurrentDelivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.PermanentFailure;
import dev.warren.binding.BodyCodec;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.handler.BeanValidation;
import dev.warren.handler.Dispatcher;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.HandlerMethod;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.DeliveryContext;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.message.WireForm;
import dev.warren.publish.MessagePreparer;
import dev.warren.publish.PreparedMessage;
import jakarta.json.bind.Jsonb;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/**
 * Hands messages to beans through Warren's own dispatch, binding, validation and failure rules, with no server. There is
 * no CDI, so no interceptor runs, and no database, so a repeated id is handled again.
 *
 * <p>The queues have their settings from MicroProfile Config, such as {@code microprofile-config.properties}.
 */
public final class HandlerTester {
    private static final Validator VALIDATOR =
            Validation.buildDefaultValidatorFactory().getValidator();
    private static final HandlerInvoker INVOKER = BeanValidation.invoker(VALIDATOR);

    private final List<Object> beans;
    private final TestSettings given;
    private final Settings settings;
    private final List<HandlerMethod> methods;

    private HandlerTester(List<Object> beans, TestSettings given) {
        this.beans = beans;
        this.given = given;
        settings = given.read();
        methods = withFormats(
                () -> beans.stream().flatMap(HandlerTester::methodsOf).toList());
    }

    /**
     * Throws for a method that would stop the application's start.
     *
     * @param beans objects with {@link Handles} methods, and the application's {@link Jsonb} and {@link BodyFormat}s if
     *     it has any. Tests that pass those two kinds must not run in parallel with other tests of handlers.
     */
    public static HandlerTester of(Object... beans) {
        return new HandlerTester(List.of(beans), TestSettings.OFFLINE);
    }

    /** To pass to a bean that injects it. */
    public static CurrentDelivery currentDelivery() {
        return new DeliveryContext();
    }

    /** Returns a tester with that setting too, such as {@code warren.queue.orders.message-type}. */
    public HandlerTester withSetting(String key, String value) {
        return new HandlerTester(beans, given.with(key, value));
    }

    /** Delivers the text as it is, with no type. */
    public HandlerResult deliver(String queue, String json) {
        return deliver(queue, null, json);
    }

    /** Delivers the text as it is, with that AMQP type. */
    public HandlerResult deliver(String queue, @Nullable String type, String json) {
        return deliver(OutboundMessage.toQueue(queue, json)
                .withContentType("application/json")
                .withType(type));
    }

    /** Delivers a message to a queue, such as one that a {@link RecordingOutbox} has. Its delay is ignored. */
    public HandlerResult deliver(OutboundMessage message) {
        return deliver(message, 1);
    }

    /**
     * Delivers it as that attempt, counted from 1.
     *
     * @throws dev.warren.PublishException if Warren would refuse to send the message
     * @throws IllegalArgumentException if it is not addressed to a queue that one of the beans handles
     */
    public HandlerResult deliver(OutboundMessage message, int attempt) {
        if (!message.exchange().isEmpty()) {
            throw new IllegalArgumentException("There is no broker to route through an exchange. Use toQueue.");
        }
        QueueSettings queue = settings.javaQueue(message.routingKey());
        List<HandlerMethod> ofQueue = methods.stream()
                .filter(method -> settings.javaQueue(method.queue()).name().equals(queue.name()))
                .toList();
        if (ofQueue.isEmpty()) {
            throw new IllegalArgumentException("No bean handles the queue " + queue.name() + ". They handle "
                    + methods.stream()
                            .map(HandlerMethod::queue)
                            .distinct()
                            .sorted()
                            .toList() + ".");
        }
        MessagePreparer preparer = new MessagePreparer(name -> queue, settings);
        return withFormats(() -> {
            Dispatcher dispatcher = Dispatcher.of(ofQueue, queue, OutboundMessage.DEFAULT_EVENTS_EXCHANGE, INVOKER);
            InboundMessage inbound = received(preparer.prepare(message), queue, attempt);
            try (TestTransaction transaction = new TestTransaction()) {
                HandlerResult result = resultOf(
                        dispatcher.handle(inbound),
                        preparer,
                        attempt > queue.retry().size());
                if (result.outcome() == PROCESSED) {
                    transaction.commit();
                }
                return result;
            }
        });
    }

    /** The properties pass through AMQP's encoding, so that headers have the types in which they would arrive. */
    private static InboundMessage received(PreparedMessage message, QueueSettings queue, int attempt) {
        Envelope sent = message.envelope();
        Envelope envelope = sent.withProperties(WireForm.decode(WireForm.encode(sent.properties())));
        return new InboundMessage(
                queue.name(),
                message.id(),
                MessageIdentity.keyIfAny(envelope, queue),
                envelope,
                attempt,
                null,
                Instant.now().plus(queue.timeout()));
    }

    private HandlerResult resultOf(Outcome outcome, MessagePreparer preparer, boolean lastAttempt) {
        if (outcome instanceof Outcome.Outage outage) {
            Throwable cause = outage.ifOthersSucceed().cause();
            return new HandlerResult(OUTAGE, Outcome.retry(outage.cause()).withCause(cause), null);
        }
        if (outcome instanceof Outcome.Failed failed) {
            return new HandlerResult(failed.permanent() || lastAttempt ? DEAD_LETTER : RETRY, failed, null);
        }
        Object value = ((Outcome.Handled) outcome).reply();
        if (value == null) {
            return new HandlerResult(PROCESSED, null, null);
        }
        try {
            Envelope reply = preparer.reply(value);
            return new HandlerResult(PROCESSED, null, type -> withFormats(() -> BodyCodec.decode(reply, type)));
        } catch (PermanentFailure unsendable) {
            return resultOf(Outcome.thrown(unsendable), preparer, lastAttempt);
        }
    }

    private static Stream<HandlerMethod> methodsOf(Object bean) {
        return AnnotationSupport.findAnnotatedMethods(bean.getClass(), Handles.class, HierarchyTraversalMode.TOP_DOWN)
                .stream()
                .map(method -> new HandlerMethod(method, argument -> call(bean, method, argument)));
    }

    /** In a server, an interceptor checks the constraints on the parameter and on the return value. */
    private static @Nullable Object call(Object bean, Method method, Object argument)
            throws ReflectiveOperationException {
        requireNone(VALIDATOR.forExecutables().validateParameters(bean, method, new Object[] {argument}));
        Object value = method.invoke(bean, argument);
        requireNone(VALIDATOR.forExecutables().validateReturnValue(bean, method, value));
        return value;
    }

    private static void requireNone(Set<ConstraintViolation<Object>> violations) throws InvocationTargetException {
        if (!violations.isEmpty()) {
            throw new InvocationTargetException(new ConstraintViolationException(violations));
        }
    }

    private <T> T withFormats(Supplier<T> work) {
        List<Jsonb> jsonb = beansOf(Jsonb.class);
        List<BodyFormat> formats = beansOf(BodyFormat.class);
        if (jsonb.isEmpty() && formats.isEmpty()) {
            return work.get();
        }
        BodyCodec.use(jsonb.isEmpty() ? null : jsonb.get(0), formats);
        try {
            return work.get();
        } finally {
            BodyCodec.use(null, List.of());
        }
    }

    private <T> List<T> beansOf(Class<T> type) {
        return beans.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
