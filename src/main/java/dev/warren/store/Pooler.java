package dev.warren.store;

import dev.warren.config.SettingException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.DataSource;

/** Start-up checks for a connection pooler such as PgBouncer, whose database sessions serve one client after another. */
final class Pooler {
    /** The driver prepares a statement on the server at its fifth use. */
    private static final int USES = 10;

    private Pooler() {}

    /** A pooler makes up the process id that it announces. */
    static boolean isInUse(Statement statement) throws SQLException {
        return SearchPath.exists(
                statement, "select where pg_backend_pid() <> " + DriverState.announcedPid(statement.getConnection()));
    }

    /** Each connection numbers its prepared statements from 1, so in a shared session one could run another's. */
    static void checkPreparedStatements(Connection connection, DataSource source) throws SQLException {
        String marker = "select -- " + UUID.randomUUID();
        try (PreparedStatement own = connection.prepareStatement(marker);
                Connection second = source.getConnection();
                Statement other = second.createStatement()) {
            for (int i = 0; i < USES; i++) {
                own.execute();
            }
            // A pooler that tracks prepared statements gives them other names.
            if (!SearchPath.exists(
                    other,
                    "select from pg_prepared_statements where starts_with(name, 'S_') and statement = '" + marker
                            + "'")) {
                return;
            }
        } catch (SQLException e) {
            if (!DatabaseException.hasState(e, "42P05", "26000")) {
                throw e;
            }
        }
        throw new SettingException("The database is behind a connection pooler that mixes up the prepared statements of"
                + " its clients. Add prepareThreshold=0 to the database's URL, or set max_prepared_statements in"
                + " PgBouncer 1.21 or newer.");
    }

    static SettingException outdatedSessions() {
        return new SettingException("Warren has taken \"$user\" out of the search path of the database user warren, but"
                + " the connection pooler has sessions with the old path, where unqualified names would lead to"
                + " Warren's own tables. Have it close them (RECONNECT in PgBouncer), and start again.");
    }
}
