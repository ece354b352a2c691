package dev.warren.reactive;

import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.Publisher;
import dev.warren.message.Ids;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.logging.Logger;

/** Sends for outgoing channels. It looks up the outbox and publisher late, as channels are wired before Warren starts. */
@Singleton
class ChannelSender {
    private static final Logger LOG = Logger.getLogger(ChannelSender.class.getName());
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(2);
    private static final Duration WARN_AFTER = Duration.ofSeconds(10);
    private static final Set<PublishStatus> PERMANENT =
            Set.of(PublishStatus.INVALID, PublishStatus.TOO_LARGE, PublishStatus.RESERVED);

    private final Provider<Outbox> outbox;
    private final Provider<Publisher> publisher;

    @Resource
    TransactionSynchronizationRegistry transactions;

    @Resource
    ManagedThreadFactory threads;

    @Inject
    ChannelSender(Provider<Outbox> outbox, Provider<Publisher> publisher) {
        this.outbox = outbox;
        this.publisher = publisher;
    }

    /** A transaction that has timed out still counts: its messages must not leave. */
    boolean inTransaction() {
        int status = transactions.getTransactionStatus();
        return status != Status.STATUS_NO_TRANSACTION && status != Status.STATUS_COMMITTED;
    }

    /** Makes the commit throw. A transaction that is only marked for rollback lets {@code @Transactional} return normally. */
    void failCommit(RuntimeException cause) {
        if (transactions.getTransactionStatus() == Status.STATUS_ACTIVE) {
            transactions.registerInterposedSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {
                    throw cause;
                }

                @Override
                public void afterCompletion(int status) {}
            });
        }
    }

    Thread newThread(Runnable work) {
        return threads.newThread(work);
    }

    void store(OutboundMessage message) {
        outbox.get().send(message);
    }

    void publish(OutboundMessage message) {
        publisher.get().send(message);
    }

    /** Repeats the message, under one id, until it is confirmed, the time is up or the thread is interrupted. */
    void publishWithRetries(OutboundMessage message, Instant until, String channel) {
        OutboundMessage identified =
                message.id() == null ? message.withId(Ids.next().toString()) : message;
        Instant warnAt = Instant.now().plus(WARN_AFTER);
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.multipliedBy(2), MAX_PAUSE))) {
            try {
                publish(identified);
                return;
            } catch (PublishException e) {
                if (PERMANENT.contains(e.status()) || Instant.now().isAfter(until) || !sleep(pause)) {
                    throw e;
                }
                if (Instant.now().isAfter(warnAt)) {
                    warnAt = Instant.MAX;
                    LOG.warning(() -> "The channel " + channel + " waits, and keeps trying: " + e.getMessage());
                }
            }
        }
    }

    private static boolean sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
            return true;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
