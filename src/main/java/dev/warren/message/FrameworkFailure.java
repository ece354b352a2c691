package dev.warren.message;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer's framework has recorded on a message that it moved to its error queue. SmallRye records nothing: it
 * rejects the message, and the broker adds {@code x-death}.
 *
 * @param queue where it failed, if the framework says
 * @param hasRoute whether {@code message} has the exchange and routing key by which it came to that queue
 */
public record FrameworkFailure(
        @Nullable String queue,
        Envelope message,
        boolean hasRoute,
        String error,
        @Nullable String stackTrace) {
    private static final String WOLVERINE_TYPE = "exception-type";

    /** The records of a failure, and the counts of attempts. {@code MT-Fault-Address} is the sender's. */
    private static final Pattern HEADERS = Pattern.compile(String.join(
            "|",
            "x-exception-(message|stacktrace)|x-original-(exchange|routingKey)|retry-count",
            "NServiceBus\\.(Retries.*|FailedQ|TimeOfFailure|ExceptionInfo\\..*|Timeout\\.Expire)",
            "MT-(Reason|Redelivery-Count|Fault-(?!Address$).*)"));

    /** Names that any application might use, so they count only beside {@link #WOLVERINE_TYPE}. */
    private static final Pattern WOLVERINE_HEADERS = Pattern.compile(
            "exception-(type|message|stack)|failed-at|original-destination|failure-(group|title)|attempts");

    private static final Pattern FIRST_CAUSE = Pattern.compile("(?m)^Caused by: ([\\w.$]+)");
    private static final Pattern THROWN = Pattern.compile("^([\\w.$]+)");
    private static final Pattern MASS_TRANSIT_ADDRESS = Pattern.compile("^\\w+://[^?]*/([^/?]+)(?:\\?|$)");
    private static final Pattern MASS_TRANSIT_QUEUE = Pattern.compile("^(.+)_(?:error|skipped)$");
    private static final Pattern WOLVERINE_ADDRESS = Pattern.compile("^rabbitmq://queue/([^/?%]+)/?$");

    /** Empty unless Spring AMQP, NServiceBus, MassTransit, Wolverine or EasyNetQ has put it in {@code errorQueue}. */
    public static Optional<FrameworkFailure> of(Envelope message, String errorQueue) {
        return EasyNetQError.unwrap(message)
                .or(() -> ofNServiceBus(message))
                .or(() -> ofMassTransit(message, errorQueue))
                .or(() -> ofSpring(message))
                .or(() -> ofWolverine(message));
    }

    /** The message's type, for the frameworks that do not set AMQP's. */
    public static @Nullable String type(Envelope message) {
        return Optional.ofNullable(message.header("__TypeId__"))
                .orElseGet(() -> message.header("MT-Fault-MessageType"));
    }

    /** Tells the headers in which a framework has recorded this message's failures. */
    static Predicate<String> headersIn(Envelope message) {
        return message.headers().containsKey(WOLVERINE_TYPE)
                ? HEADERS.asMatchPredicate().or(WOLVERINE_HEADERS.asMatchPredicate())
                : HEADERS.asMatchPredicate();
    }

    /** Spring names no queue, except as the routing key of the default exchange. Its message is the first cause's. */
    private static Optional<FrameworkFailure> ofSpring(Envelope message) {
        String exchange = message.header("x-original-exchange");
        String key = message.header("x-original-routingKey");
        String text = message.header("x-exception-message");
        String trace = message.header("x-exception-stacktrace");
        boolean hasRoute = exchange != null && key != null;
        if (!hasRoute && text == null && trace == null) {
            return Optional.empty();
        }
        String cause = find(FIRST_CAUSE, trace);
        return Optional.of(new FrameworkFailure(
                "".equals(exchange) ? key : null,
                exchange != null && key != null ? message.withRoute(exchange, key) : message,
                hasRoute,
                error(cause == null ? find(THROWN, trace) : cause, text),
                trace));
    }

    private static Optional<FrameworkFailure> ofNServiceBus(Envelope message) {
        String info = "NServiceBus.ExceptionInfo.";
        return Optional.ofNullable(message.header("NServiceBus.FailedQ"))
                .map(queue -> inHeaders(queue, message, info + "ExceptionType", info + "Message", info + "StackTrace"));
    }

    /** A skipped message has no input address, but MassTransit names its queue after the one that it came from. */
    private static Optional<FrameworkFailure> ofMassTransit(Envelope message, String errorQueue) {
        String reason = message.header("MT-Reason");
        String address = message.header("MT-Fault-InputAddress");
        if (reason == null && address == null && message.header("MT-Fault-Message") == null) {
            return Optional.empty();
        }
        String queue = address == null ? find(MASS_TRANSIT_QUEUE, errorQueue) : find(MASS_TRANSIT_ADDRESS, address);
        return Optional.of(
                "dead-letter".equals(reason)
                        ? new FrameworkFailure(queue, message, false, "No consumer took the message.", null)
                        : inHeaders(
                                queue, message, "MT-Fault-ExceptionType", "MT-Fault-Message", "MT-Fault-StackTrace"));
    }

    private static Optional<FrameworkFailure> ofWolverine(Envelope message) {
        String queue = find(WOLVERINE_ADDRESS, message.header("original-destination"));
        return Optional.ofNullable(message.header(WOLVERINE_TYPE))
                .map(type -> inHeaders(queue, message, WOLVERINE_TYPE, "exception-message", "exception-stack"));
    }

    private static FrameworkFailure inHeaders(
            @Nullable String queue, Envelope message, String typeHeader, String textHeader, String traceHeader) {
        String error = error(message.header(typeHeader), message.header(textHeader));
        return new FrameworkFailure(queue, message, false, error, message.header(traceHeader));
    }

    private static String error(@Nullable String type, @Nullable String text) {
        String error = Stream.of(type, text).filter(Objects::nonNull).collect(Collectors.joining(": "));
        return error.isBlank() ? "The consumer gave up on the message, and recorded no error." : error;
    }

    private static @Nullable String find(Pattern pattern, @Nullable String text) {
        Matcher found = pattern.matcher(requireNonNullElse(text, ""));
        return found.find() ? found.group(1) : null;
    }
}
