package dev.warren.runtime;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Declarations;
import dev.warren.config.QueueSettings;
import dev.warren.store.Database;
import dev.warren.store.QueueRegistry;
import dev.warren.store.QueueTable;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;

/** Forgets queues that have long been out of use. One with messages in the broker stays, as nothing else would show them. */
@Singleton
class RemovedQueues {
    private final Database database;
    private final QueueRegistry registry;
    private final Declarations broker;

    @Inject
    RemovedQueues(Database database, QueueRegistry registry, Declarations broker) {
        this.database = database;
        this.registry = registry;
        this.broker = broker;
    }

    void forgetEmpty() {
        if (registry.all().stream().noneMatch(queue -> queue.reports().isEmpty())) {
            return; // every queue has an instance, so the database need not be asked
        }
        for (String name : database.transaction(QueueTable::longUnused)) {
            QueueSettings queue = registry.settings(name);
            if (queue != null && BrokerLayout.physicalNames(queue).stream().allMatch(this::isKnownToBeEmpty)) {
                database.transaction(sql -> QueueTable.forget(sql, name));
            }
        }
    }

    private boolean isKnownToBeEmpty(String queue) {
        try {
            return broker.depth(queue).map(depth -> depth.ready() == 0).orElse(true);
        } catch (IOException e) {
            return false;
        }
    }
}
