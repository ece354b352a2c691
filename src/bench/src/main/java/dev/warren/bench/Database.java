package dev.warren.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The driver's own connection. Every statement commits by itself. */
final class Database {
    final String version;
    private final Connection connection;

    Database() throws SQLException {
        connection = DriverManager.getConnection(
                System.getenv("WARREN_DB_URL"), System.getenv("WARREN_DB_USER"), System.getenv("WARREN_DB_PASSWORD"));
        execute("set work_mem = '256MB'");
        version = text("show server_version").split(" ", 2)[0];
    }

    void execute(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values)) {
            statement.execute();
        }
    }

    /** The first column of the first row. */
    String text(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values);
                ResultSet rows = statement.executeQuery()) {
            rows.next();
            return String.valueOf(rows.getString(1));
        }
    }

    double number(String sql, Object... values) throws SQLException {
        return Double.parseDouble(text(sql, values));
    }

    long count(String from, Object... values) throws SQLException {
        return Long.parseLong(text("select count(*) from " + from, values));
    }

    private PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
