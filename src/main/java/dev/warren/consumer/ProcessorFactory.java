package dev.warren.consumer;

import dev.warren.broker.BrokerQueue;
import dev.warren.config.QueueSettings;
import dev.warren.handler.Handler;
import dev.warren.publish.Relay;
import dev.warren.publish.ReplySender;
import dev.warren.store.CommitCheck;
import dev.warren.store.Database;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.Inbox;
import dev.warren.store.Leases;
import dev.warren.store.QueueTable;
import dev.warren.telemetry.Traces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/** Puts together the steps that take a queue's messages through its handler. */
@Singleton
class ProcessorFactory {
    private final Database database;
    private final Inbox inbox;
    private final Leases leases;
    private final CommitCheck commitCheck;
    private final CrashSuspects suspects;
    private final QueueMetrics.Registry metrics;
    private final Traces traces;
    private final Relay relay;
    private final ReplySender replySender;
    private final RollbackRecovery recovery;

    @Inject
    ProcessorFactory(
            Database database,
            DatabaseHealth databaseHealth,
            Inbox inbox,
            Leases leases,
            CommitCheck commitCheck,
            CrashSuspects suspects,
            QueueMetrics.Registry metrics,
            Traces traces,
            Relay relay,
            ReplySender replySender) {
        this.database = database;
        this.inbox = inbox;
        this.leases = leases;
        this.commitCheck = commitCheck;
        this.suspects = suspects;
        this.metrics = metrics;
        this.traces = traces;
        this.relay = relay;
        this.replySender = replySender;
        this.recovery = new RollbackRecovery(databaseHealth::check);
    }

    Processor create(QueueSettings queue, Handler handler, BrokerQueue source) {
        InboxClaim claim = new InboxClaim(queue, inbox);
        HandlerRunner runner = new HandlerRunner(queue, handler, commitCheck, traces, replySender);
        Replies replies = new Replies(queue, replySender);
        OutcomeWriter outcomes = new OutcomeWriter(
                queue,
                inbox,
                replies,
                new OutageTracker(System::nanoTime, handler::destinationOf),
                source::declaredByWarren);
        Acknowledger acknowledger = new Acknowledger(metrics.of(queue.name()), replies, relay::nudge);
        Processor processor = suspects.around(
                handler.isRemote()
                        ? new RemoteCallProcessor(queue, leases, claim, runner, outcomes, acknowledger, recovery)
                        : new MessageProcessor(database, claim, runner, outcomes, acknowledger, recovery));
        Duration interval = queue.rateInterval();
        return interval == null
                ? processor
                : new RateLimiter(interval, span -> book(queue, span), System::nanoTime).around(processor);
    }

    private Optional<Duration> book(QueueSettings queue, Duration span) {
        return database.transaction(sql -> QueueTable.reserve(sql, queue.name(), span));
    }
}
