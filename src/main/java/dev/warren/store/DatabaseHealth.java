package dev.warren.store;

import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.config.ThisInstance;
import dev.warren.message.Texts;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Whether the database can be used. The probe is a committed write, as a read-only database answers any query. */
@Singleton
public class DatabaseHealth {
    private static final Logger LOG = Logger.getLogger(DatabaseHealth.class.getName());
    private static final Duration PROBE_LIMIT = Duration.ofSeconds(3);

    private static final String UNUSABLE = "The database cannot be used: ";

    private final Database database;
    private final Migrations migrations;
    private final Optional<String> applicationMigrations;

    /** Not created before the first probe: {@link #prepare} comes ahead of the application's own start-up. */
    private final Provider<WarrenPersistenceUnit> persistence;

    private volatile @Nullable String problem = "The database has not been reached yet";
    private volatile Instant changedAt = ThisInstance.STARTED_AT;
    private volatile boolean misconfigured;
    private boolean everUp;
    private long lastProbeStart = System.nanoTime();
    private boolean migrated;
    private boolean abortedSessions;

    @Inject
    DatabaseHealth(
            Database database, Migrations migrations, Provider<WarrenPersistenceUnit> persistence, Settings settings) {
        this.applicationMigrations = settings.migrations();
        this.persistence = persistence;
        this.database = database;
        this.migrations = migrations;
    }

    /** What the last probe found; empty if all was well. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    public boolean isUp() {
        return problem == null;
    }

    /** Whether the database answers, but Warren cannot work with it until someone changes a setting or a privilege. */
    public boolean isMisconfigured() {
        return misconfigured;
    }

    /**
     * The part of the set-up that comes before the application's own start-up. The first probe repeats it, so an outage
     * is ignored here.
     *
     * @throws SettingException with what to change
     */
    public void prepare() {
        if (prepareForApplication().orElse(null) instanceof SettingException wrong) {
            throw wrong;
        }
    }

    private Optional<RuntimeException> prepareForApplication() {
        return migrations
                .prepare(database.source(), database::emptyPool)
                .or(() -> applicationMigrations.flatMap(
                        folder -> migrations.applyApplication(database.source(), folder)));
    }

    /** Throws {@link SettingException} for a wrong persistence unit. After an outage, the probe checks that instead. */
    public void verifyPersistenceUnit() {
        var unused = persistence.get().verify();
    }

    public Instant changedAt() {
        return changedAt;
    }

    /** Whether a probe that began after this call succeeds. Callers that come together share one. */
    public boolean check() {
        long asked = System.nanoTime();
        synchronized (this) {
            if (lastProbeStart - asked <= 0) {
                lastProbeStart = System.nanoTime();
                report(probe());
                if (!isUp()) {
                    database.emptyPool();
                }
            }
            return isUp();
        }
    }

    private @Nullable String probe() {
        if (!migrated) {
            RuntimeException failure = prepareForApplication()
                    .or(() -> migrations.apply(database.source()))
                    .orElse(null);
            if (failure != null) {
                return setUpFailed(failure);
            }
            migrated = true;
        }
        long start = System.nanoTime();
        try {
            if (database.transaction(PROBE_LIMIT, this::write) == 0) {
                migrated = false;
                return probe();
            }
            abortedSessions = false;
            // Start-up has done this already, unless the database was down then.
            return persistence.get().verify().map(reason -> UNUSABLE + reason).orElse(null);
        } catch (SettingException wrongUnit) {
            return setUpFailed(wrongUnit);
        } catch (RuntimeException e) {
            // Silence shows as a statement, a login or a wait for the pool that times out.
            if (System.nanoTime() - start > PROBE_LIMIT.toNanos()) {
                database.abortAll();
                abortedSessions = true;
            }
            // A missing schema, function or table: the database was replaced with an empty one.
            migrated = !DatabaseException.hasState(e, "3F000", "42883", "42P01");
            return UNUSABLE + describe(e);
        }
    }

    private String setUpFailed(RuntimeException failure) {
        boolean outage = DatabaseException.looksLikeOutage(failure);
        // A login or a database name that has never worked is a wrong setting.
        misconfigured = !outage || (!everUp && DatabaseException.hasState(failure, "28000", "28P01", "3D000"));
        if (failure instanceof SettingException) {
            return String.valueOf(failure.getMessage());
        }
        return (outage ? UNUSABLE : "Warren's tables cannot be set up: ") + describe(failure);
    }

    private static String describe(RuntimeException failure) {
        String reason = Texts.reason(failure);
        return reason.contains("targetServerType") ? "each server that answers is read-only" : reason;
    }

    /** Writes nothing if another version has migrated the tables since this one did. */
    private int write(Sql sql) {
        if (abortedSessions) {
            database.endAbortedSessions(sql);
        }
        return sql.execute("""
                insert into warren.instance select ?, now() where (select count(*) from warren.migration) = ?
                on conflict (id) do update set seen_at = now()
                """, ThisInstance.ID, migrations.historyLength());
    }

    private void report(@Nullable String found) {
        if (found == null) {
            everUp = true;
            misconfigured = false;
        }
        if ((found == null) != (problem == null)) {
            changedAt = Instant.now();
        }
        if (!Objects.equals(found, problem)) {
            LOG.log(
                    found == null ? Level.INFO : Level.WARNING,
                    found == null ? "The database is up" : found.replaceFirst("\\.$", "") + ". Warren keeps trying.");
        }
        problem = found;
    }
}
