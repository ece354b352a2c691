package dev.warren.handler.sql;

import dev.warren.config.QueueSettings;
import dev.warren.handler.HandlerFixtures;
import dev.warren.handler.Outcome;
import dev.warren.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Calls the handler on one connection, which keeps what it has prepared, as one from the server's pool does. */
abstract class SqlHandlerFixture {
    static final String INSERT = "insert into t values (:a)";

    static TestDatabase database;
    static Connection connection;

    @BeforeAll
    static void connect() throws SQLException {
        database = TestDatabase.create();
        database.execute("alter database " + database.name() + " set timezone = 'UTC'");
        connection = DriverManager.getConnection(
                database.url() + "?reWriteBatchedInserts=true", database.user(), database.password());
        connection.setAutoCommit(false);
        // What a host in New York and a server with other defaults give a session.
        define("set timezone = 'America/New_York'; set datestyle = 'ISO, DMY'; set intervalstyle = sql_standard");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        connection.close();
        database.close();
    }

    @AfterEach
    void dropTables() throws SQLException {
        connection.rollback();
        define("drop schema public cascade; create schema public");
    }

    static void define(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        connection.commit();
    }

    static List<Outcome> run(String sql, String... bodies) throws SQLException {
        return run(Map.of("sql", sql), bodies);
    }

    static List<Outcome> run(Map<String, String> keys, String... bodies) throws SQLException {
        return run(handler(keys), bodies);
    }

    static SqlHandler handler(Map<String, String> keys) {
        return new SqlHandler(QueueSettings.of("q", keys).keys(), inTransaction());
    }

    static List<Outcome> run(SqlHandler handler, String... bodies) throws SQLException {
        List<Outcome> outcomes =
                handler.handleAll(Stream.of(bodies).map(HandlerFixtures::of).toList(), UnaryOperator.identity());
        connection.commit();
        return outcomes;
    }

    /** Like the server's data source, returns a handle on the open transaction, which closing does not end. */
    private static DataSource inTransaction() {
        ClassLoader loader = SqlHandlerFixture.class.getClassLoader();
        Object handle = Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Connection.class},
                (self, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(connection, arguments));
        return (DataSource)
                Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (self, method, arguments) -> handle);
    }
}
