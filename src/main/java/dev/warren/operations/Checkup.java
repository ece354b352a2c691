package dev.warren.operations;

import dev.warren.broker.Declarations;
import dev.warren.doctor.Doctor;
import dev.warren.doctor.ExpectedQueue;
import dev.warren.doctor.Report;
import dev.warren.store.QueueRegistry;
import dev.warren.store.RegisteredQueue;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;

/** Has the doctor examine the broker, and compare the queues that Warren declares with their settings. */
@Singleton
public class Checkup {
    private final Doctor doctor;
    private final QueueRegistry registry;
    private final Declarations declarations;

    @Inject
    Checkup(Doctor doctor, QueueRegistry registry, Declarations declarations) {
        this.doctor = doctor;
        this.registry = registry;
        this.declarations = declarations;
    }

    public Report report() {
        return doctor.examine(registry.all().stream()
                .filter(queue -> !queue.reports().isEmpty())
                .map(RegisteredQueue::settings)
                .flatMap(queue -> ExpectedQueue.of(queue, declarations.arguments(queue)))
                .toList());
    }
}
