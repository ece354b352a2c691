package dev.warren.store;

import dev.warren.config.SettingException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationInfoService;
import org.flywaydb.core.api.MigrationState;

/** Keeps versions of Warren whose tables differ from using one database at the same time. */
final class UpgradeCheck {
    /** An instance reports every second, and removes its row when it stops. None could while the database was down. */
    private static final String RUNNING = """
            select from warren.instance where greatest(seen_at, pg_postmaster_start_time()) > now() - interval '%d ms'""".formatted(Leases.INSTANCE_TIMEOUT.toMillis());

    private UpgradeCheck() {}

    /**
     * Runs in the transaction that would migrate.
     *
     * @throws SettingException if the tables are newer than this version
     * @throws DatabaseException if they are older and still in use, which passes without a restart
     */
    static void run(Statement statement, MigrationInfoService migrations) throws SQLException {
        if (Stream.of(migrations.applied()).anyMatch(one -> one.getState() == MigrationState.FUTURE_SUCCESS)) {
            throw new SettingException("A newer version of Warren has upgraded the schema warren, to migration "
                    + migrations.current().getVersion() + ", and this version cannot use it. Run the newer version,"
                    + " or restore the database from before the upgrade.");
        }
        if (migrations.pending().length > 0 && tableExists(statement, "instance")) {
            // An instance that starts now waits for the outcome.
            statement.execute("lock table warren.instance in share mode");
            if (SearchPath.exists(statement, RUNNING)) {
                throw new DatabaseException("an instance of an older version still uses them. Stop all of those, and"
                        + " this one upgrades the tables");
            }
        }
    }

    static boolean tableExists(Statement statement, String name) throws SQLException {
        return SearchPath.exists(statement, "select where to_regclass('warren." + name + "') is not null");
    }
}
