package dev.warren.handler.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.warren.handler.sql.Assignments.Assignment;
import dev.warren.handler.sql.Converters.Converter;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks the database, before each group, which types the statement's parameters and columns have now. Analysing the
 * statement locks its tables, so the answer holds until the transaction ends.
 */
final class ParameterTypes {
    private static final String ALREADY_PREPARED = "42P05";
    private static final Pattern UTC = Pattern.compile("(?i)(Etc/)?(UTC|UCT|GMT|Universal|Zulu)");

    /**
     * The driver gives each session the time zone of Warren's host, which hides the server's own setting. The server's
     * log_timezone stands in for that: initdb sets both alike.
     *
     * <p>Parameters stand in sub-selects, where the planner cannot see their values, and so keeps one plan.
     */
    private static final String CURRENT_STATE = """
            select types::oid[],
                set_config('TimeZone', coalesce((select ?::text), (
                    select split_part(setting, '=', 2) from pg_db_role_setting, unnest(setconfig) as setting
                    where setting ilike 'TimeZone=%%'
                        and setrole in (0, to_regrole(quote_ident(session_user)))
                        and setdatabase in (0, (select oid from pg_database where datname = current_database()))
                    order by setrole desc, setdatabase desc limit 1), current_setting('log_timezone')), true),
                1.5::money::text,
                array(select (attname, atttypid, atttypmod)::text from pg_attribute
                      where attrelid = any(array(select to_regclass(unnest((select ?::text[]))))::oid[]) and attnum > 0
                      order by attrelid, attnum),
                set_config('DateStyle', 'ISO, YMD', true),
                set_config('IntervalStyle', 'postgres', true)
            from (%s) as parameters (types)""";

    /** One round trip. The last savepoint is the one that the rows roll back to, which keeps the locks and settings. */
    private static final String ANALYSE = """
            savepoint warren_sql; prepare warren_sql as %s; %s; deallocate warren_sql;
            release savepoint warren_sql; savepoint warren_sql""";

    private static final String TYPE = """
            select case when typnamespace = 'pg_catalog'::regnamespace then typname else '' end, typcategory,
                format_type(oid, ?), typbasetype, typtypmod,
                coalesce((select rngsubtype from pg_range where pg_type.oid in (rngtypid, rngmultitypid)),
                         case when typcategory = 'A' then typelem end)
            from pg_type where oid = ?""";

    private static final String COLUMN = """
            select atttypid, atttypmod
            from (select *, row_number() over (order by attnum) - 1 as place from pg_attribute
                  where attrelid = to_regclass(?) and attnum > 0 and not attisdropped) as columns,
                (values (?::name, ?::int)) as wanted (column_name, column_place)
            where attname = column_name or (column_name = '' and place = column_place)""";

    /**
     * How to run the statement while the types stay as they are.
     *
     * @param jdbc differs for each set of types, as a connection keeps the types with which it first prepared a text
     */
    record TypedStatement(String state, String jdbc, List<Converter> converters) {}

    private final NamedStatement statement;
    private final @Nullable ZoneId timeZone;
    private final String[] tables;
    private final String query;
    private volatile @Nullable TypedStatement last;

    ParameterTypes(NamedStatement statement, @Nullable ZoneId timeZone) {
        this.statement = statement;
        this.timeZone = timeZone;
        this.tables = statement.assignments().all().stream()
                .map(Assignment::table)
                .distinct()
                .toArray(String[]::new);
        this.query = statement.isCall()
                ? CURRENT_STATE.formatted(
                                "select array(select coalesce(to_regtype(unnest), 'text') from unnest((select ?::text[])))")
                        + "; release savepoint warren_sql; savepoint warren_sql"
                : ANALYSE.formatted(
                        statement.numbered(),
                        CURRENT_STATE.formatted(
                                "select parameter_types from pg_prepared_statements where name = 'warren_sql'"));
    }

    /** Also sets the transaction's time zone and date style. It leaves the savepoint warren_sql, even if it throws. */
    TypedStatement current(Connection connection, Statement control) throws SQLException {
        try {
            return ask(connection, control);
        } catch (SQLException e) {
            if (!ALREADY_PREPARED.equals(e.getSQLState())) {
                throw e;
            }
            // An earlier transaction was cancelled before its deallocate, which no rollback makes up for.
            control.execute("rollback to savepoint warren_sql; deallocate warren_sql");
            return ask(connection, control);
        }
    }

    private TypedStatement ask(Connection connection, Statement control) throws SQLException {
        try (PreparedStatement ask = connection.prepareStatement(query)) {
            ask.setString(1, timeZone == null ? null : timeZone.getId());
            ask.setObject(2, tables);
            if (statement.isCall()) {
                control.execute("savepoint warren_sql");
                ask.setObject(3, describeCall(connection));
            }
            TypedStatement typed = null;
            // To the last result. Liberty forgets a statement that has some left, and it would be planned for each
            // group.
            for (boolean hasRows = ask.execute();
                    hasRows || ask.getUpdateCount() >= 0;
                    hasRows = ask.getMoreResults()) {
                if (hasRows) {
                    try (ResultSet row = ask.getResultSet()) {
                        typed = read(connection, row);
                    }
                }
            }
            return requireNonNull(typed);
        }
    }

    private TypedStatement read(Connection connection, ResultSet row) throws SQLException {
        row.next();
        String state = row.getString(1) + row.getString(2) + row.getString(3) + row.getString(4);
        TypedStatement typed = last;
        if (typed == null || !typed.state().equals(state)) {
            typed = new TypedStatement(
                    state,
                    statement.jdbc() + " /* " + UUID.nameUUIDFromBytes(state.getBytes(UTF_8)) + " */",
                    converters(connection, (Long[]) row.getArray(1).getArray(), row.getString(2), row.getString(3)));
            last = typed;
        }
        return typed;
    }

    /** SQL cannot prepare a call, so this takes round trips of its own. The text is one that never runs. */
    private String[] describeCall(Connection connection) throws SQLException {
        try (PreparedStatement call = connection.prepareStatement(statement.jdbc())) {
            call.clearParameters();
            ParameterMetaData parameters = call.getParameterMetaData();
            String[] types = new String[parameters.getParameterCount()];
            for (int i = 0; i < types.length; i++) {
                String name = parameters.getParameterTypeName(i + 1);
                types[i] = name.startsWith("\"") ? name : '"' + name + '"';
            }
            return types;
        }
    }

    private List<Converter> converters(Connection connection, Long[] types, String sessionZone, String sampleMoney)
            throws SQLException {
        // A database in another zone says little about the zone of a producer.
        ZoneId localZone = timeZone == null && UTC.matcher(sessionZone).matches() ? ZoneOffset.UTC : timeZone;
        Converters factory = new Converters(new DateTimes(localZone), sampleMoney);
        List<Converter> converters = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            SqlType type = type(connection, types[i], -1)
                    .withModifiers(statement.assignments().castModifiers(i));
            converters.add(factory.of(type, columns(connection, i)));
        }
        return converters;
    }

    private List<SqlType> columns(Connection connection, int parameter) throws SQLException {
        List<SqlType> columns = new ArrayList<>();
        for (Assignment assignment : statement.assignments().all()) {
            if (assignment.parameter() == parameter) {
                try (PreparedStatement find = connection.prepareStatement(COLUMN)) {
                    find.setString(1, assignment.table());
                    find.setString(2, assignment.column());
                    find.setInt(3, assignment.position());
                    ResultSet column = find.executeQuery();
                    if (column.next()) {
                        columns.add(type(connection, column.getLong(1), column.getInt(2)));
                    }
                }
            }
        }
        return columns;
    }

    private static SqlType type(Connection connection, long oid, int modifier) throws SQLException {
        try (PreparedStatement find = connection.prepareStatement(TYPE)) {
            find.setObject(1, modifier < 0 ? null : modifier, Types.INTEGER);
            find.setLong(2, oid);
            ResultSet type = find.executeQuery();
            type.next();
            if (type.getLong(4) != 0) {
                return type(connection, type.getLong(4), type.getInt(5));
            }
            return SqlType.of(
                    type.getString(1),
                    type.getString(2).charAt(0),
                    type.getString(3),
                    type.getLong(6) == 0 ? null : type(connection, type.getLong(6), modifier));
        }
    }
}
