package dev.warren.publish;

import dev.warren.PublishStatus;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.message.TransitHeaders;
import dev.warren.store.Database;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.DueMessages;
import dev.warren.store.DueMessages.Due;
import dev.warren.store.HeldState;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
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

/**
 * Sends held rows when they are due. The table is the truth and a nudge only a shortcut. A crash between the confirm and
 * the commit sends a row twice, which its id or its generation makes harmless.
 */
@Singleton
public class Relay {
    private static final int ROWS_AT_ONCE = 500;
    private static final long BYTES_AT_ONCE = 8 << 20;
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);
    private static final Duration LONGEST_BACKOFF_WHEN_FULL = Duration.ofSeconds(4);

    private final Database database;
    private final DatabaseHealth databaseHealth;
    private final ConfirmingSender sender;
    private final QueueRegistry registry;
    private final Duration limit;
    private final Semaphore nudges = new Semaphore(0);

    /** Queues whose rows are passed over for a moment, or a large backlog for one would keep the relay spinning. */
    private final Map<String, Instant> fullUntil = new HashMap<>();

    @Inject
    Relay(
            Database database,
            DatabaseHealth databaseHealth,
            ConfirmingSender sender,
            QueueRegistry registry,
            Settings settings) {
        this.database = database;
        this.databaseHealth = databaseHealth;
        this.sender = sender;
        this.registry = registry;
        this.limit = settings.publishTimeout().multipliedBy(3);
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
        Duration pause = databaseHealth.isUp() && sender.trouble().isEmpty()
                ? database.transaction(limit, this::sweep)
                : POLL.dividedBy(4);
        if (nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
            nudges.drainPermits();
        }
    }

    private Duration sweep(Sql sql) {
        // A long line of one key has to leave this transaction the time to record what was sent.
        Instant stopAt = Instant.now().plus(limit.dividedBy(3));
        fullUntil.values().removeIf(Instant.now()::isAfter);
        List<Due> claimed = DueMessages.claim(sql, ROWS_AT_ONCE, BYTES_AT_ONCE, fullUntil.keySet());
        if (claimed.isEmpty()) {
            return DueMessages.untilNext(sql)
                    .filter(wait -> wait.compareTo(POLL) < 0)
                    .orElse(POLL);
        }
        Set<UUID> behind = DueMessages.behindOthers(sql, claimed);
        List<Due> rows =
                claimed.stream().filter(row -> !behind.contains(row.id())).toList();
        // A copy that overtakes another parks again, so only first deliveries wait for each other's confirms.
        List<Confirm> confirms = sender.sendInOrder(
                rows.stream().map(this::envelope).toList(),
                rows.stream()
                        .map(row -> row.mark() == null ? row.orderKey() : null)
                        .toList(),
                () -> Instant.now().isBefore(stopAt));
        record(sql, rows, confirms);
        DueMessages.deferBehindOthers(sql, behind);
        return Duration.ZERO;
    }

    private Envelope envelope(Due row) {
        QueueSettings queue = registry.settings(row.queue());
        CopyMark mark = row.mark();
        Envelope envelope = mark == null
                ? row.envelope()
                : TransitHeaders.copyOf(row.envelope(), mark).withRoute("", row.queue());
        return queue == null || !queue.shape().sharded()
                ? envelope
                : Routes.toShard(envelope, queue, MessageIdentity.keyIfAny(row.envelope(), queue));
    }

    private void record(Sql sql, List<Due> rows, List<Confirm> confirms) {
        List<Due> delivered = new ArrayList<>();
        List<Due> sent = new ArrayList<>();
        List<Due> forwarded = new ArrayList<>();
        List<DueMessages.Failure> failures = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Due row = rows.get(i);
            Confirm confirm = confirms.get(i);
            if (confirm.status() == PublishStatus.QUEUE_FULL && !row.queue().isEmpty()) {
                fullUntil.put(row.queue(), Instant.now().plus(POLL));
            }
            if (!confirm.accepted()) {
                failures.add(new DueMessages.Failure(row, confirm.detail(), backoff(row, confirm.status())));
            } else if (row.mark() == null) {
                delivered.add(row);
            } else {
                QueueSettings queue = registry.settings(row.queue());
                (queue == null || queue.handled() ? sent : forwarded).add(row);
            }
        }
        DueMessages.delete(sql, delivered);
        DueMessages.markSent(sql, sent, HeldState.SENT);
        DueMessages.markSent(sql, forwarded, HeldState.FORWARDED);
        DueMessages.backOff(sql, failures);
    }

    /** A fault of the row's own takes a person to mend. The others pass by themselves, so they are tried again soon. */
    private Duration backoff(Due row, PublishStatus status) {
        boolean ownFault = status != PublishStatus.NOT_SENT
                && status != PublishStatus.UNCONFIRMED
                && status != PublishStatus.QUEUE_FULL
                && !(status == PublishStatus.UNROUTABLE && registry.settings(row.queue()) != null);
        Duration doubled = Duration.ofMillis(500L << Math.min(row.sendFailures(), 10));
        return Collections.min(List.of(doubled, ownFault ? LONGEST_BACKOFF : LONGEST_BACKOFF_WHEN_FULL));
    }
}
