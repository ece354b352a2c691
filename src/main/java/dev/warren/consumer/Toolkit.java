package dev.warren.consumer;

import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.Declarations;
import dev.warren.broker.Subscriptions;
import dev.warren.config.Settings;
import dev.warren.publish.Relay;
import dev.warren.store.Database;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.Inbox;
import dev.warren.store.Persistence;
import dev.warren.store.QueueRegistry;
import dev.warren.telemetry.Meters;
import dev.warren.telemetry.Traces;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.util.concurrent.Semaphore;

/** What all of an instance's workers share. */
@Singleton
class Toolkit {
    /** Held while a suspect message runs, so that a crash can be laid at the door of one message. */
    final Semaphore suspects = new Semaphore(1, true);

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    DatabaseHealth databaseHealth;

    @Inject
    Persistence persistence;

    @Inject
    Inbox inbox;

    @Inject
    QueueRegistry registry;

    @Inject
    BrokerSupervisor supervisor;

    @Inject
    Subscriptions subscriptions;

    @Inject
    Declarations broker;

    @Inject
    ConfirmingSender sender;

    @Inject
    Relay relay;

    @Inject
    Meters meters;

    @Inject
    Traces traces;

    @Resource
    ManagedExecutorService executor;

    @Resource
    TransactionSynchronizationRegistry transactions;

    @Resource
    UserTransaction transactionDefaults;
}
