package dev.warren.publish;

import static java.util.Objects.requireNonNull;

import dev.warren.PublishStatus;
import dev.warren.broker.BrokerErrors;
import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Confirm;
import dev.warren.broker.Declarations;
import dev.warren.config.Names;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.TransitHeaders;
import dev.warren.store.DueMessages.Due;
import dev.warren.store.FailedAttempt;
import dev.warren.store.HeldExternal;
import dev.warren.store.HeldMessages;
import dev.warren.store.Reason;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How the relay sends another application's dead letter to the one queue in which it failed. It keeps its routing key,
 * since the consumer may choose by it, and its next failure is routed to the dead-letter queue by it.
 */
@Singleton
class ExternalReplays {
    private final Declarations declarations;

    @Inject
    ExternalReplays(Declarations declarations) {
        this.declarations = declarations;
    }

    static Envelope envelope(Due row) {
        Envelope copy = TransitHeaders.replayOf(row.envelope(), requireNonNull(row.mark()));
        return needsBinding(row)
                ? copy.withHeader(Headers.REPLAY_TO, row.queue()).withRoute(BrokerLayout.REPLAY, copy.routingKey())
                : copy.withRoute("", row.queue());
    }

    /** Binds the queues of the rows that need it, and returns the rows that cannot be sent for want of that. */
    Map<Due, Confirm> bind(List<Due> rows) {
        Map<String, Confirm> byQueue = new HashMap<>();
        Map<Due, Confirm> unbound = new HashMap<>();
        for (Due row : rows) {
            Confirm bound = needsBinding(row) ? byQueue.computeIfAbsent(row.queue(), this::bind) : Confirm.ACCEPTED;
            if (!bound.accepted()) {
                unbound.put(row, bound);
            }
        }
        return unbound;
    }

    /** Warren will not declare that queue again, so a person decides what becomes of the message. */
    static void returnToDeadLetters(Sql sql, Due row, Confirm refusal) {
        HeldExternal.failAgain(
                sql,
                requireNonNull(HeldMessages.lock(sql, List.of(row.id())).get(row.id())),
                Reason.UNROUTABLE,
                new FailedAttempt("The replay was not sent. " + refusal.detail(), null, Duration.ZERO));
    }

    private Confirm bind(String queue) {
        try {
            return declarations
                    .bindForReplay(queue)
                    .map(refusal -> new Confirm(PublishStatus.UNROUTABLE, refusal))
                    .orElse(Confirm.ACCEPTED);
        } catch (IOException e) {
            return new Confirm(PublishStatus.NOT_SENT, BrokerErrors.describe(e));
        }
    }

    private static boolean needsBinding(Due row) {
        String key = row.envelope().routingKey();
        return row.external()
                && !row.envelope().exchange().isEmpty()
                && !key.equals(row.queue())
                && Names.fitsShortString(key);
    }
}
