package dev.warren.chaos.app;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The application under test. Each handler does its work first and fails afterwards, so a missed rollback shows. */
@ApplicationScoped
public class Handlers {
    public static class Body {
        public long number;
        public String fate;
    }

    @Resource(lookup = "jdbc/warren")
    DataSource source;

    @Inject
    Outbox outbox;

    @Handles("each")
    public void each(Delivery<Body> delivery) throws SQLException {
        apply(delivery);
    }

    /** What it sends gets a new id every time, so the next queue's inbox cannot hide a second send. */
    @Handles(value = "outbox", groupCommit = true)
    public void sendOn(Delivery<Body> delivery) throws SQLException {
        outbox.send("onward", delivery.body());
        apply(delivery);
    }

    @Handles(value = "ordered", groupCommit = true)
    public void ordered(Delivery<Body> delivery) throws SQLException {
        apply(delivery);
    }

    private void apply(Delivery<Body> delivery) throws SQLException {
        String fate = delivery.body().fate;
        try (Connection connection = source.getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into effect values (?, ?, ?)")) {
            insert.setString(1, delivery.queue());
            insert.setLong(2, delivery.body().number);
            insert.setString(3, fate);
            insert.executeUpdate();
        }
        if (fate.equals("HOPELESS")) {
            throw new PermanentFailure("meant to fail for good");
        }
        if (fate.equals("FAILS_ALWAYS") || (fate.equals("FAILS_ONCE") && delivery.attempt() == 1)) {
            throw new IllegalStateException("meant to fail");
        }
    }
}
