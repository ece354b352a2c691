package dev.warren.consumer;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.QueueTopology;
import dev.warren.broker.Subscriptions;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.handler.Handler;
import dev.warren.handler.Outcome;
import dev.warren.store.DatabaseHealth;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;

/** Makes the three kinds of consumer: for a handler, for the way into a sharded queue, and for a dead-letter queue. */
@Singleton
class ConsumerFactory {
    private static final Logger LOG = Logger.getLogger(ConsumerFactory.class.getName());
    private static final int MAX_BATCH = 500;

    /** Each key takes an entry in PostgreSQL's lock table, which is sized for 64 a connection. */
    private static final int MAX_ORDERED_BATCH = 100;

    /** Mail and webhooks are probed before each round of trials, so a refusal is likely to be the message's own. */
    private static final int MAX_REMOTE_TRIALS = 16;

    private final Duration holdTimeout;
    private final Subscriptions subscriptions;
    private final DatabaseHealth databaseHealth;
    private final ProcessorFactory processors;
    private final DeadLetterConsumer deadLetters;
    private final ExternalDeadLetters externalDeadLetters;
    private final ConfirmingSender sender;
    private final ConsumerPools pools;

    @Inject
    ConsumerFactory(
            Settings settings,
            Subscriptions subscriptions,
            DatabaseHealth databaseHealth,
            ProcessorFactory processors,
            DeadLetterConsumer deadLetters,
            ExternalDeadLetters externalDeadLetters,
            ConfirmingSender sender,
            ConsumerPools pools) {
        this.holdTimeout = settings.holdTimeout();
        this.subscriptions = subscriptions;
        this.databaseHealth = databaseHealth;
        this.processors = processors;
        this.deadLetters = deadLetters;
        this.externalDeadLetters = externalDeadLetters;
        this.sender = sender;
        this.pools = pools;
    }

    QueueConsumer forHandler(QueueSettings queue, Handler handler, BrokerQueue source, BooleanSupplier wanted) {
        int shards = queue.shape().shards();
        int workers = handler.serial() ? 1 : (queue.workers() + shards - 1) / shards;
        ConsumerPool pool = handler.isRemote() ? pools.remote() : pools.transactional();
        if (handler.serial()) {
            pool.makeSerial(queue.name());
        }
        if (workers > pool.limit()) {
            LOG.warning(() -> "Queue " + queue.name() + " has " + workers + " workers, but this instance runs at most "
                    + pool.limit() + " such at once. Raise WARREN_THREADS or WARREN_DB_POOL_SIZE.");
        }
        ConsumerSpec spec = new ConsumerSpec(
                queue,
                wanted,
                delivery -> Packs.open(
                        delivery,
                        delivery.envelope(),
                        queue,
                        KeyOrdering.refuseIfOutOfTurn(delivery.envelope(), source)),
                message -> queue.ordered() && workers > 1 ? KeyOrdering.keyOf(message.envelope(), queue) : null,
                processors.create(queue, handler, source),
                () -> handler.probe().map(Outcome.Outage::cause),
                workers,
                queue.prefetch(handler.groupCommit()),
                !handler.groupCommit() ? 1 : queue.ordered() ? MAX_ORDERED_BATCH : MAX_BATCH,
                handler.isRemote() ? MAX_REMOTE_TRIALS : 1);
        return create(spec, source, pool);
    }

    QueueConsumer forShardRouter(QueueSettings queue, QueueTopology topology, BooleanSupplier wanted) {
        ShardRouter router = new ShardRouter(queue, sender, topology::brokerQueues);
        ConsumerSpec spec = new ConsumerSpec(
                queue,
                wanted,
                router::open,
                any -> null,
                router,
                router::probe,
                1,
                ShardRouter.BATCH,
                ShardRouter.BATCH,
                1);
        return create(spec, topology.brokerQueues().get(0), pools.remote());
    }

    QueueConsumer forDeadLetters(BrokerQueue source, BooleanSupplier wanted) {
        return forDeadLetters(QueueSettings.ofUnregistered(source.name()), deadLetters, source, wanted);
    }

    QueueConsumer forExternalDeadLetters(QueueSettings queue, BrokerQueue source, BooleanSupplier wanted) {
        return forDeadLetters(queue, (batch, run) -> externalDeadLetters.process(queue, batch), source, wanted);
    }

    private QueueConsumer forDeadLetters(
            QueueSettings queue, Processor processor, BrokerQueue source, BooleanSupplier wanted) {
        int batch = DeadLetterConsumer.BATCH;
        ConsumerSpec spec = new ConsumerSpec(
                queue, wanted, Packs::unopened, any -> null, processor, Optional::empty, 1, batch, batch, 1);
        return create(spec, source, pools.transactional());
    }

    private QueueConsumer create(ConsumerSpec spec, BrokerQueue source, ConsumerPool pool) {
        Subscriber subscriber = new Subscriber(
                source,
                subscriptions,
                pools.subscribing().executorFor(source.name()),
                new Prefetch(spec.prefetch(), spec.workers(), holdTimeout, System.nanoTime()),
                holdTimeout,
                Renewal.of(spec.queue()));
        return new QueueConsumer(
                spec, subscriber, pool, new RollbackRecovery(databaseHealth::check), databaseHealth::isUp);
    }
}
