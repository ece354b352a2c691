package dev.warren.consumer;

import dev.warren.config.Capacity;
import dev.warren.config.Durations;
import dev.warren.config.Settings;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The instance's pools on the managed executor. They are apart, so that no kind of work can use up another's slots. */
@Singleton
class ConsumerPools {
    private static final Logger LOG = Logger.getLogger(ConsumerPools.class.getName());

    @Resource
    ManagedExecutorService executor;

    @Resource
    UserTransaction transactionDefaults;

    private final ConsumerPool transactional;
    private final ConsumerPool remote;
    private final ConsumerPool subscribing;

    @Inject
    ConsumerPools(Settings settings) {
        Capacity capacity = Capacity.of(settings.keys());
        transactional = new ConsumerPool(this::executeWithoutTimeout, capacity.transactionalWorkers());
        remote = new ConsumerPool(this::executeWithoutTimeout, capacity.remoteWorkers());
        subscribing = new ConsumerPool(this::executeEvenWhileStopping, Capacity.SUBSCRIBING_THREADS);
    }

    /** For workers that hold a database connection while their handler runs. */
    ConsumerPool transactional() {
        return transactional;
    }

    /** For workers that wait for a mail server, a webhook or the broker, and hold no connection meanwhile. */
    ConsumerPool remote() {
        return remote;
    }

    /** For opening and closing subscriptions. */
    ConsumerPool subscribing() {
        return subscribing;
    }

    /** A stopping Liberty shuts the executor down first, and subscriptions have to be closed after that. */
    private void executeEvenWhileStopping(Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException serverIsStopping) {
            Thread thread = new Thread(task, "warren-unsubscribe");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Warren enforces each queue's timeout itself, and the container's must not come first. */
    private void executeWithoutTimeout(Runnable task) {
        executor.execute(() -> {
            setTransactionTimeout(Durations.MAX);
            try {
                task.run();
            } finally {
                setTransactionTimeout(Duration.ZERO); // the default again, as the thread goes back to Liberty
            }
        });
    }

    private void setTransactionTimeout(Duration timeout) {
        try {
            transactionDefaults.setTransactionTimeout((int) timeout.toSeconds());
        } catch (SystemException | IllegalStateException e) {
            LOG.log(Level.FINE, "The transaction time-out cannot be set", e);
        }
    }
}
