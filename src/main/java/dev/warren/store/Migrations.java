package dev.warren.store;

import dev.warren.config.SettingException;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/**
 * Brings schema {@code warren} up to date, and the application's tables if it asks. Each has its own folder and history.
 *
 * <p>Each method has a transaction scope of its own, or Liberty would keep its connections until the thread ends. They
 * return their failure, as Liberty would write a thrown one to a file.
 */
@Singleton
class Migrations {
    private static final int OLDEST_VERSION = 14;

    private volatile int historyLength;

    /**
     * What must hold before the schema exists. A failure that is a {@link SettingException} says what to change.
     *
     * @param closeOtherSessions is run if open sessions have an outdated search path
     */
    @Transactional(Transactional.TxType.NOT_SUPPORTED)
    public Optional<RuntimeException> prepare(DataSource source, Runnable closeOtherSessions) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            checkVersion(connection.getMetaData());
            checkEncoding(statement);
            checkPrivilege(statement);
            boolean pooled = Pooler.isInUse(statement);
            if (pooled) {
                Pooler.checkPreparedStatements(connection, source);
            }
            if (UpgradeCheck.tableExists(statement, "migration")) {
                // The search path and the application's tables must not change under another version either.
                SingleTransaction.run(
                        source,
                        (single, inside) ->
                                UpgradeCheck.run(inside, warrenSchema(single).info()));
            }
            connection.setAutoCommit(false);
            try {
                Optional<String> setPath = SearchPath.excludeWarrenSchema(statement);
                connection.commit();
                if (setPath.isPresent()) {
                    if (pooled) {
                        throw Pooler.outdatedSessions();
                    }
                    statement.execute(setPath.get());
                    connection.commit();
                    closeOtherSessions.run();
                }
            } finally {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(new DatabaseException(e));
        } catch (SettingException | DatabaseException | FlywayException e) {
            return Optional.of(e);
        }
    }

    @Transactional(Transactional.TxType.NOT_SUPPORTED)
    public Optional<RuntimeException> apply(DataSource source) {
        try {
            SingleTransaction.run(source, this::migrateWarrenSchema);
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(new DatabaseException(e));
        } catch (RuntimeException e) {
            return Optional.of(e);
        }
    }

    @Transactional(Transactional.TxType.NOT_SUPPORTED)
    public Optional<RuntimeException> applyApplication(DataSource source, String folder) {
        try {
            // Flyway would otherwise pass over a file such as V2_orders.sql, with one underscore.
            flyway(source, folder).validateMigrationNaming(true).load().migrate();
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(
                    DatabaseException.looksLikeOutage(e)
                            ? e
                            : new SettingException(
                                    "The migrations in " + folder + " (warren.migrations) failed: " + e.getMessage()));
        }
    }

    /** How many rows {@code warren.migration} had when {@link #apply} last succeeded. */
    public int historyLength() {
        return historyLength;
    }

    private void migrateWarrenSchema(DataSource source, Statement statement) throws SQLException {
        Flyway flyway = warrenSchema(source);
        UpgradeCheck.run(statement, flyway.info());
        flyway.migrate();
        try (ResultSet row = statement.executeQuery("select count(*) from warren.migration")) {
            row.next();
            historyLength = row.getInt(1);
        }
    }

    private static Flyway warrenSchema(DataSource source) {
        return flyway(source, "db/warren")
                .skipDefaultCallbacks(true)
                .schemas("warren")
                .table("migration")
                // The application's schema generation may have put a table there already.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load();
    }

    private static FluentConfiguration flyway(DataSource source, String folder) {
        // Flyway treats IBM's class loaders specially, and then fails on any path with a space or an accent.
        ClassLoader plain = new ClassLoader(Migrations.class.getClassLoader()) {};
        return Flyway.configure(plain)
                .dataSource(source)
                .locations("classpath:" + folder)
                .failOnMissingLocations(true);
    }

    private static void checkVersion(DatabaseMetaData server) throws SQLException {
        if (server.getDatabaseMajorVersion() < OLDEST_VERSION) {
            throw new SettingException("The database is PostgreSQL " + server.getDatabaseProductVersion()
                    + ". Warren needs " + OLDEST_VERSION + " or newer.");
        }
    }

    /** An error may quote any character, and a queue stops if its errors cannot be stored. SQL_ASCII takes them all. */
    private static void checkEncoding(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery("show server_encoding")) {
            row.next();
            String encoding = row.getString(1);
            if (!encoding.equals("UTF8") && !encoding.equals("SQL_ASCII")) {
                throw new SettingException("The database's encoding is " + encoding + ", which cannot hold the text of"
                        + " every message. Use a database created with encoding 'UTF8'; pg_dump and pg_restore convert"
                        + " the data.");
            }
        }
    }

    /** Flyway would try for ten seconds. A grant needs no restart, so this does not stop start-up. */
    private static void checkPrivilege(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery("""
                select current_user
                where to_regnamespace('warren') is null and not has_database_privilege(current_database(), 'create')""")) {
            if (row.next()) {
                throw new DatabaseException("the user " + row.getString(1) + " may not create the schema warren. Grant"
                        + " create on the database, or create the schema with that user as its owner");
            }
        }
    }
}
