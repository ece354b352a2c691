package dev.warren.store;

import dev.warren.config.SettingException;
import dev.warren.message.Texts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;

/**
 * Keeps unqualified names away from Warren's tables. PostgreSQL's default search path begins with "$user", which for the
 * user warren is Warren's schema. That entry is taken out of the user's setting for this database.
 */
final class SearchPath {
    private static final Logger LOG = Logger.getLogger(SearchPath.class.getName());

    private static final String ENTRIES = """
            select trim(unnest(string_to_array(setting, ','))) from pg_settings
            where name = 'search_path' and current_user = 'warren'""";

    /** Another instance may have got here first, and be creating tables that {@link #MOVES} does not know. */
    private static final String ALREADY_SET = """
            select from pg_db_role_setting, unnest(setconfig) as setting
            where setrole = to_regrole(quote_ident(session_user))
                and setdatabase = (select oid from pg_database where datname = current_database())
                and setting like 'search_path=%' and setting not like '%$user%'""";

    /** All in the schema but what migration 1 made, and the parts that move with their table, type or extension. */
    private static final String MOVES = """
            select format('alter %s %s set schema ', type, identity)
            from pg_depend as member, pg_identify_object(classid, objid, 0)
            where refclassid = 'pg_namespace'::regclass and refobjid = to_regnamespace('warren') and deptype = 'n'
                and split_part(identity, '(', 1) <> all(array(select 'warren.' || unnest(string_to_array(
                    'attempt audit bound claim count_dead count_replayed dead_count ended_login held inbox inbox_entry ' ||
                    'instance job job_count job_item login_key migration queue queue_report queue_sample', ' '))))
                and not exists (select from pg_depend as part
                    where (part.classid, part.objid, part.objsubid) = (member.classid, member.objid, 0)
                        and (part.deptype in ('e', 'i') or (part.deptype = 'a' and type = 'sequence')))
            order by type = 'extension', identity not like '%(%', identity""";

    private static final String SHARED = """
            select from pg_namespace, aclexplode(nspacl) where nspname = 'warren' and grantee <> nspowner""";

    private static final String ALTER_ROLE =
            "select format('alter role %I in database %I ', session_user, current_database())";

    private SearchPath() {}

    /**
     * Runs in the caller's transaction. What that user created in Warren's schema by an unqualified name is moved to the
     * next schema on the path, where the same name finds it.
     *
     * @return if the path was wrong, as it then still is in open sessions, the statement that fixes it in one
     * @throws SettingException with the statements to run, if Warren may not or should not run them
     */
    static Optional<String> excludeWarrenSchema(Statement statement) throws SQLException {
        List<String> path = column(statement, ENTRIES);
        if (!path.removeIf(entry -> entry.replace("\"", "").equals("$user"))) {
            return Optional.empty();
        }
        if (path.isEmpty()) {
            path.add("public");
        }
        statement.execute(
                "set local lock_timeout = '10s'; select pg_advisory_xact_lock(hashtext('warren.search_path'))");
        String setPath = "set search_path = " + String.join(", ", path);
        if (!exists(statement, ALREADY_SET)) {
            change(statement, path.get(0), setPath);
        }
        return Optional.of(setPath);
    }

    private static void change(Statement statement, String nextSchema, String setPath) throws SQLException {
        boolean hasRun = UpgradeCheck.tableExists(statement, "migration");
        List<String> changes = new ArrayList<>();
        // From migration 2 on the path was right, so this is a restored dump, which lacks only the setting.
        if (!hasRun || !exists(statement, "select from warren.migration where version not in ('0', '1')")) {
            column(statement, MOVES).forEach(move -> changes.add(move + nextSchema));
        }
        boolean mayBeQualified = !changes.isEmpty() && (!hasRun || exists(statement, SHARED));
        changes.add(column(statement, ALTER_ROLE).get(0) + setPath);
        String script = String.join("; ", changes) + ";";
        if (mayBeQualified) {
            throw refusal("others may be using the objects in it by their full names", script);
        }
        try {
            statement.execute(script);
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).matches("(42|3F|0A)...")) {
                throw e;
            }
            throw refusal(Texts.reason(e), script);
        }
        LOG.info(() -> "So that unqualified names do not reach its schema, Warren has run: " + script);
    }

    private static SettingException refusal(String reason, String script) {
        return new SettingException("For the database user warren, unqualified names lead to Warren's own schema, and"
                + " Warren has not changed that (" + reason + "). Rename or drop any object whose name is taken in the"
                + " other schema, run this as an administrator, and start again: " + script);
    }

    static boolean exists(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            return rows.next();
        }
    }

    private static List<String> column(Statement statement, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
