package dev.warren.testing;

import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.postgresql.ds.PGSimpleDataSource;

/** A database of one test's own. */
public record TestDatabase(String host, int port, String name, String user, String password) implements AutoCloseable {
    /** On the PostgreSQL that {@code ./warren test} started. */
    public static TestDatabase create() {
        return create(
                Waiting.setting("WARREN_TEST_DB_URL"),
                Waiting.setting("WARREN_TEST_DB_USER"),
                Waiting.setting("WARREN_TEST_DB_PASSWORD"));
    }

    public static TestDatabase create(String serverUrl, String user, String password) {
        URI server = URI.create(serverUrl.substring("jdbc:".length()));
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        TestDatabase database = new TestDatabase(server.getHost(), server.getPort(), name, user, password);
        database.maintenance().execute("create database " + name);
        return database;
    }

    /** The server's {@code postgres} database, from which this one can be altered or dropped. */
    public TestDatabase maintenance() {
        return new TestDatabase(host, port, "postgres", user, password);
    }

    /** The same database through a proxy's port. */
    public TestDatabase via(int otherPort) {
        return new TestDatabase(host, otherPort, name, user, password);
    }

    public String url() {
        return "jdbc:postgresql://" + host + ":" + port + "/" + name;
    }

    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url());
        source.setUser(user);
        source.setPassword(password);
        return source;
    }

    /** Creates Warren's tables as version 0.1.0 did. */
    public void installFirstRelease() {
        Flyway.configure()
                .dataSource(dataSource())
                .locations("classpath:db/warren")
                .schemas("warren")
                .table("migration")
                .target("1")
                .load()
                .migrate();
    }

    /** Records a migration that this version does not have. */
    public void installNewerVersion() {
        execute("""
                insert into warren.migration
                    (installed_rank, version, description, type, script, installed_by, execution_time, success)
                values (9999, '9999', 'newer', 'SQL', 'V9999__newer.sql', user, 0, true)""");
    }

    public void execute(String sql, Object... parameters) {
        column(sql, parameters);
    }

    public long number(String sql, Object... parameters) {
        return ((Number) column(sql, parameters).get(0)).longValue();
    }

    /** The first column of each row. */
    public List<Object> column(String sql, Object... parameters) {
        try (Connection connection = dataSource().getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<Object> values = new ArrayList<>();
            if (statement.execute()) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    values.add(rows.getObject(1));
                }
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    @Override
    public void close() {
        maintenance().execute("drop database " + name + " with (force)");
    }
}
