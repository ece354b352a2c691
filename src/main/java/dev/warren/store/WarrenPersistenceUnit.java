package dev.warren.store;

import static java.util.Objects.requireNonNull;

import dev.warren.WarrenUnit;
import dev.warren.config.Packaging;
import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.message.Texts;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** The persistence unit that holds the inbox entity, and that handlers write through. */
@Singleton
class WarrenPersistenceUnit {
    private static final String TRANSACTION = "select cast(txid_current() as text)";

    /** A bean of its own, as it cannot be made in an application with no unit or several. */
    @Dependent
    static class OnlyUnit {
        @PersistenceContext
        EntityManager entities;
    }

    private final EntityManager entities;
    private final Database database;
    private final String dataSource;
    private volatile boolean verified;

    @Inject
    WarrenPersistenceUnit(
            @WarrenUnit Instance<EntityManager> supplied,
            Instance<OnlyUnit> only,
            Database database,
            Settings settings) {
        this.database = database;
        this.dataSource = settings.dataSource();
        this.entities = find(supplied, only);
        this.verified = Packaging.STOCK && dataSource.equals("jdbc/warren");
    }

    EntityManager entities() {
        return entities;
    }

    /**
     * Checks that the unit has Warren's mapping and shares its transactions, which takes the database.
     *
     * @return why that could not be checked; empty once it has been
     * @throws SettingException with what to fix
     */
    Optional<String> verify() {
        if (verified) {
            return Optional.empty();
        }
        AtomicBoolean reached = new AtomicBoolean();
        TransactionResult<Boolean> result = database.tryTransaction(sql -> {
            sql.abortAfterSilence(Duration.ofSeconds(30));
            Object own = sql.first(TRANSACTION, row -> row.getString(1)).orElseThrow();
            reached.set(true);
            if (entities.getMetamodel().getEntities().stream()
                    .noneMatch(entity -> entity.getJavaType() == InboxEntry.class)) {
                throw new SettingException("The persistence unit lacks Warren's mapping. Add"
                        + " <mapping-file>META-INF/warren-orm.xml</mapping-file> to it in persistence.xml.");
            }
            if (!own.equals(entities.createNativeQuery(TRANSACTION).getSingleResult())) {
                throw separateTransaction("it has a transaction of its own");
            }
            return true;
        });
        verified = result.committed();
        Throwable cause = result.cause();
        if (cause instanceof SettingException wrong) {
            throw wrong;
        }
        if (cause != null && reached.get() && !result.failedAtCommit() && !DatabaseException.looksLikeOutage(cause)) {
            throw separateTransaction(Texts.reason(cause));
        }
        return verified
                ? Optional.empty()
                : Optional.of(cause == null ? "the transaction rolled back" : Texts.reason(cause));
    }

    private SettingException separateTransaction(String evidence) {
        return new SettingException("The persistence unit cannot share a transaction with Warren (" + evidence
                + "). It must be a JTA unit whose <jta-data-source> is the same as warren.datasource, which is "
                + dataSource + ".");
    }

    private static EntityManager find(Instance<EntityManager> supplied, Instance<OnlyUnit> only) {
        try {
            return requireNonNull(supplied.isUnsatisfied() ? only.get().entities : supplied.get(), "there is none");
        } catch (RuntimeException e) {
            throw new SettingException("Warren cannot tell which persistence unit to use (" + Texts.reason(e)
                    + "). The application needs exactly one in persistence.xml, or one @Produces @WarrenUnit"
                    + " EntityManager. If it has that, an earlier error says why the unit did not start.");
        }
    }
}
