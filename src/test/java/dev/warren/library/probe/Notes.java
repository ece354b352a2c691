package dev.warren.library.probe;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** Lets the probes write to the database in their transaction, and wait for the test. */
@ApplicationScoped
public class Notes {
    private final Map<String, CompletableFuture<Void>> gates = new ConcurrentHashMap<>();

    @Inject
    DataSource database;

    public void write(String id, String text) {
        run("insert into note values (?, ?)", id, text);
    }

    public void run(String sql, String... parameters) {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            statement.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Deaf to interrupts. */
    public void awaitGate(String name) {
        gate(name).join();
    }

    public CompletableFuture<Void> gate(String name) {
        return gates.computeIfAbsent(name, same -> new CompletableFuture<>());
    }
}
