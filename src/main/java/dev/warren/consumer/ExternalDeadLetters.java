package dev.warren.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.UnackedDelivery;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.config.QueueSettings;
import dev.warren.doctor.ExchangeRoutes;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Ids;
import dev.warren.message.TransitHeaders;
import dev.warren.message.UnreadableMessage;
import dev.warren.message.WireForm;
import dev.warren.store.Database;
import dev.warren.store.HeldExternal;
import dev.warren.store.HeldExternal.NewLetter;
import dev.warren.store.HeldMessages;
import dev.warren.store.HeldRow;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Reason;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;

/** Stores the messages of another application's dead-letter queue as dead letters of the queues in which they failed. */
@Singleton
class ExternalDeadLetters {
    private record Read(UnackedDelivery delivery, ExternalFailure failure) {}

    private final Database database;
    private final QueueRegistry registry;
    private final ExchangeRoutes exchanges;
    private final QueueMetrics.Registry metrics;

    @Inject
    ExternalDeadLetters(
            Database database, QueueRegistry registry, ExchangeRoutes exchanges, QueueMetrics.Registry metrics) {
        this.database = database;
        this.registry = registry;
        this.exchanges = exchanges;
        this.metrics = metrics;
    }

    BatchResult process(QueueSettings source, List<ReceivedMessage> batch) {
        BiFunction<String, String, Set<String>> routes = exchanges.asOfNow();
        List<Read> all = batch.stream()
                .map(message -> new Read(
                        message.delivery(),
                        ExternalFailure.of(message.envelope(), source, registry::mayBeOrigin, routes)))
                .toList();
        database.transaction(sql -> {
            Set<Long> seen = new HashSet<>();
            for (Read read : all) {
                if (!isStoredAsReplay(sql, read)) {
                    NewLetter letter = letter(source, read);
                    // Two deliveries of one batch are two messages, however alike.
                    HeldExternal.store(
                            sql,
                            letter,
                            seen.add(letter.hash()) && read.delivery().redelivered());
                }
            }
            return true;
        });
        all.forEach(read -> read.delivery().settleMessage(AckAction.ACK));
        metrics.of(source.name()).storedDeadLetters(all.size());
        return BatchResult.done(all.size());
    }

    /**
     * Records a replay that has failed again on its dead letter. A consumer may copy the mark to the messages that it
     * sends, so the queue and the body have to match too.
     */
    private static boolean isStoredAsReplay(Sql sql, Read read) {
        ExternalFailure failure = read.failure();
        CopyMark mark = CopyMark.of(failure.message());
        if (mark == null) {
            return false;
        }
        HeldRow row = HeldMessages.lock(sql, List.of(mark.row())).get(mark.row());
        if (row == null
                || !row.queue().equals(failure.queue())
                || !HeldExternal.hasBody(sql, row.id(), failure.message().body())) {
            return false;
        }
        if (row.awaits(mark.generation())) {
            HeldExternal.failAgain(sql, row, failure.reason(), failure.attempt());
            return true;
        }
        return read.delivery().redelivered();
    }

    private static NewLetter letter(QueueSettings source, Read read) {
        ExternalFailure failure = read.failure();
        Envelope message = TransitHeaders.failed(failure.message());
        String generatedId = read.delivery().generatedId();
        return new NewLetter(
                UUID.fromString(generatedId),
                requireNonNullElse(failure.queue(), source.name()),
                source.name(),
                messageId(message, source, generatedId),
                message,
                hash(source, message),
                failure.queue() == null ? Reason.UNKNOWN_ORIGIN : failure.reason(),
                failure.attempt());
    }

    private static String messageId(Envelope message, QueueSettings source, String ifNone) {
        try {
            return requireNonNullElse(message.value(source.id()), ifNone);
        } catch (UnreadableMessage notJson) {
            return ifNone;
        }
    }

    /** The headers are sorted, since their order may differ at a redelivery. */
    @SuppressWarnings("NullAway") // AMQP's tables take nulls
    private static long hash(QueueSettings source, Envelope message) {
        byte[] properties = WireForm.encodeReceived(message.properties()
                .builder()
                .headers(Headers.plain(message.headers()))
                .build());
        return (Ids.hash(message.body()) * 31 + Ids.hash(properties)) * 31
                + Ids.hash(source.name().getBytes(UTF_8));
    }
}
