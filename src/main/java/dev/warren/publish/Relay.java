package dev.warren.publish;

import dev.warren.PublishStatus;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.message.ReplyMessages;
import dev.warren.message.TransitHeaders;
import dev.warren.store.Database;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.DueMessages;
import dev.warren.store.DueMessages.Due;
import dev.warren.store.HeldState;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Sql;
import dev.warren.telemetry.FailureLog;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;

/**
 * Sends held rows when they are due. The table is the truth and a nudge only a shortcut. A crash between the confirm and
 * the commit sends a row twice, which its id or its generation makes harmless.
 *
 * <p>A row that could not be sent passes from {@link #step} to {@link #resendStep}, which runs on another thread. So a
 * full, missing or silent destination delays no other.
 */
@Singleton
public class Relay {
    private static final Logger LOG = Logger.getLogger(Relay.class.getName());
    private static final int MAX_ROWS = 500;
    private static final long MAX_BYTES = 8 << 20;
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);
    private static final Duration MAX_TRANSIENT_BACKOFF = Duration.ofSeconds(4);

    private final Database database;
    private final DatabaseHealth databaseHealth;
    private final ConfirmingSender sender;
    private final QueueRegistry registry;
    private final ReplySender replies;
    private final ExternalReplays externalReplays;
    private final Duration limit;
    private final Semaphore nudges = new Semaphore(0);
    private final FailingDestinations failing;
    private final FailureLog failureLog = new FailureLog(LOG);

    @Inject
    Relay(
            Database database,
            DatabaseHealth databaseHealth,
            ConfirmingSender sender,
            QueueRegistry registry,
            ReplySender replies,
            ExternalReplays externalReplays,
            Settings settings) {
        this.database = database;
        this.databaseHealth = databaseHealth;
        this.sender = sender;
        this.registry = registry;
        this.replies = replies;
        this.externalReplays = externalReplays;
        this.limit = settings.publishTimeout().multipliedBy(3);
        this.failing = new FailingDestinations(limit);
    }

    /** Call after a commit that made a row due, or gave one a due time. */
    public void nudge() {
        if (nudges.availablePermits() == 0) {
            nudges.release();
        }
    }

    /** Sends what is due, and then waits a second at most for more. */
    public void step() throws InterruptedException {
        nudges.drainPermits();
        Duration pause = canSend() ? database.transaction(limit, this::sendDue) : POLL.dividedBy(4);
        if (nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
            nudges.drainPermits();
        }
    }

    /** Sends rows again that could not be sent before, and returns the time until the next step. */
    public Duration resendStep() {
        boolean busy = canSend()
                && database.transaction(limit, sql -> {
                    List<Due> claimed =
                            DueMessages.claimFailed(sql, MAX_ROWS, MAX_BYTES, failing.paused(Instant.now()));
                    send(sql, claimed);
                    return !claimed.isEmpty();
                });
        return busy ? Duration.ZERO : POLL.dividedBy(2);
    }

    private boolean canSend() {
        return databaseHealth.isUp() && sender.problem().isEmpty();
    }

    /** Returns the time until more may be due. */
    private Duration sendDue(Sql sql) {
        List<Due> claimed = DueMessages.claim(sql, MAX_ROWS, MAX_BYTES);
        if (claimed.isEmpty()) {
            return DueMessages.untilNext(sql)
                    .filter(wait -> wait.compareTo(POLL) < 0)
                    .orElse(POLL);
        }
        List<Due> rows = new ArrayList<>();
        List<DueMessages.Failure> skipped = new ArrayList<>();
        for (Due row : claimed) {
            failing.unconfirmed(row.destination())
                    .ifPresentOrElse(confirm -> skipped.add(failure(row, confirm)), () -> rows.add(row));
        }
        DueMessages.backOff(sql, skipped);
        send(sql, rows);
        return Duration.ZERO;
    }

    private void send(Sql sql, List<Due> claimed) {
        // Many messages with one key have to leave this transaction the time to record what was sent.
        Instant stopAt = Instant.now().plus(limit.dividedBy(3));
        Set<UUID> behind = DueMessages.behindOthers(sql, claimed);
        Map<Due, Confirm> unbound = externalReplays.bind(claimed);
        record(sql, List.copyOf(unbound.keySet()), List.copyOf(unbound.values()));
        List<Due> rows = claimed.stream()
                .filter(row -> !behind.contains(row.id()) && !(row.external() && unbound.containsKey(row)))
                .toList();
        // A copy that overtakes another parks again, so only first deliveries wait for each other's confirms.
        List<Confirm> confirms = sender.sendInOrder(
                rows.stream().map(this::envelope).toList(),
                rows.stream()
                        .map(row -> row.mark() == null ? row.orderKey() : null)
                        .toList(),
                () -> Instant.now().isBefore(stopAt));
        record(sql, rows, confirms);
        DueMessages.deferBehindOthers(sql, behind, ConfirmingSender.BEHIND_EARLIER.detail());
    }

    private Envelope envelope(Due row) {
        if (row.external()) {
            return ExternalReplays.envelope(row);
        }
        QueueSettings queue = registry.settings(row.queue());
        CopyMark mark = row.mark();
        Envelope envelope = mark == null
                ? row.envelope()
                : TransitHeaders.copyOf(row.envelope(), mark).withRoute("", row.queue());
        String key = queue != null && queue.shape().sharded() ? MessageIdentity.keyIfAny(row.envelope(), queue) : null;
        return QueueRouting.toQueue(envelope, queue, key);
    }

    private void record(Sql sql, List<Due> rows, List<Confirm> confirms) {
        List<Due> delivered = new ArrayList<>();
        List<Due> sent = new ArrayList<>();
        List<Due> forwarded = new ArrayList<>();
        List<DueMessages.Failure> failures = new ArrayList<>();
        Map<ByteBuffer, List<Confirm>> byDestination = new HashMap<>();
        for (int i = 0; i < rows.size(); i++) {
            Due row = rows.get(i);
            Confirm confirm = confirms.get(i);
            byDestination
                    .computeIfAbsent(row.destination(), key -> new ArrayList<>())
                    .add(confirm);
            if (row.mark() == null
                    && ReplyMessages.isReply(row.envelope())
                    && replies.countIfFinal(row.envelope(), confirm)) {
                delivered.add(row);
            } else if (row.external() && confirm.status() == PublishStatus.UNROUTABLE) {
                ExternalReplays.returnToDeadLetters(sql, row, confirm);
            } else if (!confirm.accepted()) {
                failures.add(failure(row, confirm));
            } else if (row.mark() == null) {
                delivered.add(row);
            } else {
                QueueSettings queue = registry.settings(row.queue());
                (!row.external() && (queue == null || queue.handled()) ? sent : forwarded).add(row);
            }
        }
        byDestination.forEach((destination, answers) -> failing.record(destination, answers, Instant.now()));
        DueMessages.delete(sql, delivered);
        DueMessages.markSent(sql, sent, HeldState.SENT);
        DueMessages.markSent(sql, forwarded, HeldState.FORWARDED);
        DueMessages.backOff(sql, failures);
    }

    private DueMessages.Failure failure(Due row, Confirm confirm) {
        boolean toExchange = row.queue().isEmpty();
        String destination =
                toExchange ? "the exchange \"" + row.envelope().exchange() + '"' : "the queue \"" + row.queue() + '"';
        // Routing keys can be without number, so one is no part of the cause.
        boolean unbound = toExchange && confirm.status() == PublishStatus.UNROUTABLE;
        failureLog.log(
                "Pending message " + row.id()
                        + (unbound ? " with the routing key \"" + row.envelope().routingKey() + '"' : ""),
                "it cannot be sent to " + destination + ", and is tried again. "
                        + (unbound ? "No queue is bound for its routing key." : confirm.detail()),
                null);
        return new DueMessages.Failure(row, confirm.detail(), backoff(row, confirm.status()));
    }

    /** A wrong message or destination needs a person to fix it. Other failures are transient, and are retried soon. */
    private Duration backoff(Due row, PublishStatus status) {
        boolean needsFix = status != PublishStatus.NOT_SENT
                && status != PublishStatus.UNCONFIRMED
                && status != PublishStatus.QUEUE_FULL
                && !(status == PublishStatus.UNROUTABLE && registry.settings(row.queue()) != null);
        Duration doubled = Duration.ofMillis(500L << Math.min(row.sendFailures(), 10));
        return Collections.min(List.of(doubled, needsFix ? MAX_BACKOFF : MAX_TRANSIENT_BACKOFF));
    }
}
