package dev.warren.operations;

import dev.warren.broker.BrokerSupervisor;
import dev.warren.config.Destinations;
import dev.warren.config.ThisInstance;
import dev.warren.store.AuditTable;
import dev.warren.store.AuditTable.AuditEntry;
import dev.warren.store.AuditTable.AuditFilter;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.HeldStatus.RelayBacklog;
import dev.warren.store.Page;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The installation as a whole: its status and its audit log. */
@Singleton
public class Overview {
    public static final String AUDIT_FILTER = "queue user action subject text";

    /**
     * The broker or the database, as this instance sees it.
     *
     * @param up false also while the broker blocks publishers, or the database is read-only
     * @param blocked whether the broker is connected but blocks publishers, as in a disk or memory alarm
     * @param since when it last went up or down
     */
    public record Dependency(
            boolean up, boolean blocked, @Nullable String cause, Instant since) {
        Dependency(Optional<String> problem, boolean connected, Instant since) {
            this(problem.isEmpty(), connected && problem.isPresent(), problem.orElse(null), since);
        }
    }

    /**
     * The installation, with the counts of the caller's queues. The figures from {@code instances} on are null until the database has answered.
     *
     * @param instance the one that answers
     * @param unreadable messages in {@code warren.unreadable}, which no client can decode
     * @param dead open dead letters, including those of queues that no instance has
     * @param outboxLagSeconds how long the relay's oldest message has been due
     * @param unsendable pending messages whose last sending failed
     * @param stale whether those figures are the last known, since the database did not answer
     */
    public record Status(
            String instance,
            Dependency broker,
            Dependency database,
            long unreadable,
            @Nullable Integer instances,
            @Nullable Long dead,
            @Nullable Double outboxLagSeconds,
            @Nullable Long unsendable,
            boolean stale) {}

    private final DatabaseHealth database;
    private final BrokerSupervisor supervisor;
    private final LiveFigures figures;
    private final Transactions transactions;

    @Inject
    Overview(DatabaseHealth database, BrokerSupervisor supervisor, LiveFigures figures, Transactions transactions) {
        this.database = database;
        this.supervisor = supervisor;
        this.figures = figures;
        this.transactions = transactions;
    }

    /** Answers quickly whatever is down. */
    public Status status(Caller caller) {
        Destinations allowed = caller.readable();
        Optional<LiveFigures.Stored> stored = figures.stored();
        Optional<RelayBacklog> relay =
                allowed.hasAll() ? stored.map(LiveFigures.Stored::relay) : figures.relayBacklog(allowed);
        return new Status(
                ThisInstance.NAME,
                new Dependency(supervisor.problem(), supervisor.fullyConnected(), supervisor.changedAt()),
                new Dependency(database.problem(), false, database.changedAt()),
                allowed.hasAllQueues() ? supervisor.unreadable() : 0,
                stored.map(LiveFigures.Stored::instances).orElse(null),
                stored.map(all -> all.counts().entrySet().stream()
                                .filter(queue -> allowed.hasQueue(queue.getKey()))
                                .mapToLong(queue -> queue.getValue().dead())
                                .sum())
                        .orElse(null),
                relay.map(RelayBacklog::lagSeconds).orElse(null),
                relay.map(RelayBacklog::unsendable).orElse(null),
                stored.map(LiveFigures.Stored::stale).orElse(true));
    }

    /** Newest first. With {@code partial}, part of a user or action will do. */
    public Page<AuditEntry> audit(Caller caller, Parameters given, boolean partial, Page.Request page) {
        caller.checkRead(given.queue());
        // A subject that is no id matches nothing.
        UUID subject = Optional.ofNullable(given.text("subject"))
                .map(text -> Parameters.uuid(text).orElse(new UUID(0, 0)))
                .orElse(null);
        AuditFilter filter = new AuditFilter(
                given.queue(), given.text("user"), given.text("action"), subject, given.text("text"), partial);
        return transactions.run(sql -> AuditTable.list(sql, caller.readable(), filter, page));
    }
}
