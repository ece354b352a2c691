package dev.warren.operations;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Makes a {@link Glance} that asks on the container's threads. */
@Singleton
class Glances {
    @Resource
    ManagedExecutorService executor;

    Glance create(Duration patience) {
        return new Glance(executor, patience);
    }
}
