package dev.warren.store;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Asks the PostgreSQL driver whether a transaction has failed, which it knows from the server's last reply. The driver
 * is the server's library, and an application need not be able to see its classes, so this goes by reflection.
 */
final class DriverTransactionState {
    private static volatile @Nullable Method getTransactionState;

    private DriverTransactionState() {}

    static boolean hasFailed(Connection connection) throws SQLException {
        try {
            Method getter = getTransactionState;
            if (getter == null) {
                // The server wraps connections and statements, but an array is the driver's own object.
                ClassLoader driver = connection
                        .createArrayOf("int4", new Object[0])
                        .getClass()
                        .getClassLoader();
                getter = driver.loadClass("org.postgresql.core.BaseConnection").getMethod("getTransactionState");
                getTransactionState = getter;
            }
            return getter.invoke(connection.unwrap(getter.getDeclaringClass())) instanceof Enum<?> state
                    && state.name().equals("FAILED");
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The data source's driver is not PostgreSQL's", e);
        }
    }
}
