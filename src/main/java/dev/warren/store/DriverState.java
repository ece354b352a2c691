package dev.warren.store;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks the PostgreSQL driver what it knows from the server's replies. The driver is the server's library, and an
 * application need not be able to see its classes, so this goes by reflection.
 */
final class DriverState {
    private static final Map<String, Method> GETTERS = new ConcurrentHashMap<>();

    private DriverState() {}

    static boolean hasFailed(Connection connection) throws SQLException {
        return get(connection, "getTransactionState") instanceof Enum<?> state
                && state.name().equals("FAILED");
    }

    /** The process id that the server announced at the login. */
    static int announcedPid(Connection connection) throws SQLException {
        return (Integer) get(connection, "getBackendPID");
    }

    private static Object get(Connection connection, String name) throws SQLException {
        try {
            Method getter = GETTERS.get(name);
            if (getter == null) {
                // The server wraps connections and statements, but an array is the driver's own object.
                ClassLoader driver = connection
                        .createArrayOf("int4", new Object[0])
                        .getClass()
                        .getClassLoader();
                getter = driver.loadClass("org.postgresql.core.BaseConnection").getMethod(name);
                GETTERS.put(name, getter);
            }
            return getter.invoke(connection.unwrap(getter.getDeclaringClass()));
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The data source's driver is not PostgreSQL's", e);
        }
    }
}
