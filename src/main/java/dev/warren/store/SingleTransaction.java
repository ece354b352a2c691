package dev.warren.store;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all of Flyway's work in one transaction. Flyway puts its schema on the session's search path, and takes it off in
 * a later transaction. Behind a pooler that may be another session, and the first would keep the path for its next client.
 */
final class SingleTransaction {
    private static final Set<String> IGNORED = Set.of("setAutoCommit", "commit", "close");

    interface Work {
        /** Both lead to the one connection. */
        void run(DataSource source, Statement statement) throws SQLException;
    }

    private SingleTransaction() {}

    static void run(DataSource source, Work work) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            Connection kept = proxy(
                    Connection.class,
                    (proxy, method, arguments) ->
                            IGNORED.contains(method.getName()) ? null : call(connection, method, arguments));
            connection.setAutoCommit(false);
            try {
                // Flyway takes its own lock only after it has made the schema.
                statement.execute("select pg_advisory_xact_lock(hashtext('warren.migration'))");
                work.run(
                        proxy(
                                DataSource.class,
                                (proxy, method, arguments) -> method.getName().equals("getConnection")
                                        ? kept
                                        : call(source, method, arguments)),
                        statement);
                connection.commit();
            } finally {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(SingleTransaction.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static @Nullable Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
