package dev.warren.testing.app;

import dev.warren.Delivery;
import dev.warren.binding.BodyCodec;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;

/** The scripted handler's access to the database. */
@ApplicationScoped
public class Journal {
    @Resource(lookup = "jdbc/warren")
    DataSource source;

    /** Records a call in a transaction of its own, and returns how many came before it. */
    @Transactional(Transactional.TxType.REQUIRES_NEW)
    public int call(Delivery<?> delivery) throws SQLException {
        Map<String, Object> seen = new HashMap<>(Map.of(
                "headers", delivery.headers(), "exchange", delivery.exchange(), "routingKey", delivery.routingKey()));
        seen.put("key", delivery.key());
        String id = delivery.id().replace("\0", "NUL");
        return run("""
                with added as (insert into call (queue, id, attempt, seen) values (?, ?, ?, ?))
                select count(*) from call where id = ?
                """, delivery.queue(), id, delivery.attempt(), BodyCodec.toJson(seen), id);
    }

    @Transactional(Transactional.TxType.REQUIRES_NEW)
    public boolean gateIsOpen(String id) throws SQLException {
        return run("select count(*) from gate where id = ?", id) > 0;
    }

    @Transactional
    public void failInNestedTransaction() {
        throw new IllegalStateException("nested failure");
    }

    /** Runs a statement in the caller's transaction, and returns the number that it selects, if it does. */
    public int run(String sql, Object... parameters) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            if (!statement.execute()) {
                return 0;
            }
            try (ResultSet rows = statement.getResultSet()) {
                return rows.next() && rows.getObject(1) instanceof Number number ? number.intValue() : 0;
            }
        }
    }
}
