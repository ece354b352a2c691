package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.message.FrameworkFailure;
import dev.warren.message.Headers;
import dev.warren.store.FailedAttempt;
import dev.warren.store.Reason;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where and why a message in another application's dead-letter queue has failed.
 *
 * @param queue null if that cannot be told
 * @param message with the route by which it came to that queue, if that is known
 */
record ExternalFailure(@Nullable String queue, Envelope message, Reason reason, FailedAttempt attempt) {

    /**
     * Reads a delivery from the dead-letter queue {@code source}.
     *
     * @param mayBeOrigin false for a name that is no queue's, and for a dead-letter queue
     * @param routes the queues that an exchange and a routing key lead to
     */
    static ExternalFailure of(
            Envelope delivered,
            QueueSettings source,
            Predicate<String> mayBeOrigin,
            BiFunction<String, String, Set<String>> routes) {
        // A queue in which it only expired may be one that delays retries, so a consumer's rejection comes first.
        Optional<XDeathHeader> death = XDeathHeader.entries(delivered)
                .filter(entry -> mayBeOrigin.test(entry.queue()))
                .sorted(Comparator.comparing(entry -> !entry.delivered()))
                .findFirst();
        FrameworkFailure framework =
                FrameworkFailure.of(delivered, source.name()).orElse(null);
        if (framework == null) {
            return death.map(ExternalFailure::of)
                    .orElseGet(() -> new ExternalFailure(
                            source.origin().orElse(null),
                            delivered,
                            Reason.REJECTED,
                            attempt("The message came with no record of its failure.", null)));
        }
        String queue = Optional.ofNullable(framework.queue())
                .or(() -> replayedTo(framework.message()))
                .filter(mayBeOrigin)
                .or(source::origin)
                .or(() -> onlyQueue(framework, routes).filter(mayBeOrigin))
                .or(() -> death.filter(XDeathHeader::delivered).map(XDeathHeader::queue))
                .orElse(null);
        Envelope message = framework.hasRoute() || queue == null
                ? framework.message()
                : death.filter(entry -> entry.queue().equals(queue))
                        .map(XDeathHeader::envelope)
                        .orElse(delivered.withRoute("", queue));
        return new ExternalFailure(queue, message, Reason.REJECTED, attempt(framework.error(), framework.stackTrace()));
    }

    private static ExternalFailure of(XDeathHeader death) {
        String error = ((Outcome.Failed) death.outcome().outcome()).error();
        return new ExternalFailure(
                death.queue(), death.envelope(), requireNonNull(death.outcome().reason()), attempt(error, null));
    }

    private static Optional<String> replayedTo(Envelope message) {
        return Optional.ofNullable(message.header(Headers.REPLAY_TO))
                .filter(queue -> message.exchange().equals(BrokerLayout.REPLAY));
    }

    /** {@code CC} adds routing keys, and so perhaps queues. */
    private static Optional<String> onlyQueue(
            FrameworkFailure failure, BiFunction<String, String, Set<String>> routes) {
        Envelope message = failure.message();
        Set<String> queues = failure.hasRoute() && !message.headers().containsKey("CC")
                ? routes.apply(message.exchange(), message.routingKey())
                : Set.of();
        return queues.size() == 1 ? queues.stream().findFirst() : Optional.empty();
    }

    private static FailedAttempt attempt(String error, @Nullable String stackTrace) {
        return new FailedAttempt(error, stackTrace, Duration.ZERO);
    }
}
