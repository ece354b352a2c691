package dev.warren.consumer;

import jakarta.enterprise.concurrent.ManagedExecutorService;

/** What all of an instance's workers share. */
@Singleton
class Toolkit {
    /** Held while a suspect message runs, so that a crash can be laid at the door of one message. */
    final Semaphore suspects = new Semaphore(1, true);

    @Inject Settings settings;
    @Inject Database database;
    @Inject DatabaseHealth databaseHealth;
    @Inject Persistence persistence;
    @Inject Inbox inbox;
    @Inject QueueRegistry registry;
    @Inject Supervisor supervisor;
    @Inject Subscriptions subscriptions;
    @Inject Declarations broker;
    @Inject Sender sender;
    @Inject Relay relay;
    @Inject Meters meters;
    @Inject Traces traces;

    @Resource ManagedExecutorService executor;
    @Resource TransactionSynchronizationRegistry transactions;
    @Resource UserTransaction transactionDefaults;
}
