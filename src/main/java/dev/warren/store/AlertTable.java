package dev.warren.store;

import dev.warren.config.ThisInstance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The table {@code warren.alert}: a text for each kind of alert, which only the holder of that kind's lease writes. */
@Singleton
public class AlertTable {
    private static final Duration LIMIT = Duration.ofSeconds(3);

    /** It ends sooner if its instance does. */
    private static final Duration LEASE = Duration.ofMinutes(5);

    /** No queue can have this name. */
    private static final String LEASES = "warren.alerts";

    /** The open dead letters of one cause. */
    public record CauseCount(String queue, String group, String reason, long count) {}

    private final Database database;
    private final Leases leases;

    @Inject
    AlertTable(Database database, Leases leases) {
        this.database = database;
        this.leases = leases;
    }

    /** The text, or nothing if another instance has the lease. If it is empty and not {@code wanted}, no lease is kept. */
    public Optional<String> acquire(String kind, boolean wanted) {
        return database.transaction(LIMIT, sql -> {
            if (!wanted && read(sql, kind).isEmpty()) {
                leases.release(sql, LEASES, kind, ThisInstance.NAME);
                return Optional.of("");
            }
            return takeLease(sql, kind) ? Optional.of(read(sql, kind)) : Optional.empty();
        });
    }

    public void save(String kind, String text) {
        database.transaction(LIMIT, sql -> {
            if (!takeLease(sql, kind)) {
                throw new DatabaseException("Another instance has taken the alerts over");
            }
            return sql.execute(
                    "insert into warren.alert values (?, ?) on conflict (kind) do update set state = excluded.state",
                    kind,
                    text);
        });
    }

    public List<CauseCount> causes() {
        return database.transaction(LIMIT, HeldDeadLetters::causeCounts);
    }

    private boolean takeLease(Sql sql, String kind) {
        return leases.take(sql, LEASES, kind, ThisInstance.NAME, LEASE);
    }

    private static String read(Sql sql, String kind) {
        return sql.first("select state from warren.alert where kind = ?", row -> row.getString(1), kind)
                .orElse("");
    }
}
