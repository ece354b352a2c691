package dev.warren.chaos.app;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** The application under test. Each handler does its work first and fails afterwards, so a missed rollback shows. */
@ApplicationScoped
public class Handlers {
    public static final String UNTIL_REPLAYED = "meant to fail until it is replayed";

    public static class Body {
        public long number;
        public String fate;
    }

    @Resource(lookup = "jdbc/warren")
    DataSource source;

    @Inject
    Outbox outbox;

    /** A timer that is to be cancelled leaves time for that, though not enough in an outage. */
    public static Duration delayOf(long number) {
        return Duration.ofMillis(isToBeCancelled(number) ? 2_000 : 300);
    }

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

    @Handles("list")
    public void list(List<Delivery<Body>> deliveries) throws SQLException {
        insert("list", deliveries, null);
        deliveries.forEach(Handlers::failIfMeantTo);
    }

    @Incoming("channel")
    @Outgoing("onward")
    public Body process(Delivery<Body> delivery) throws SQLException {
        apply(delivery);
        return delivery.body();
    }

    /** Each run has another reply, so one from a run that did not commit shows. */
    @Handles("quote")
    public String quote(Delivery<Body> delivery) throws SQLException {
        String reply = UUID.randomUUID().toString();
        insert("quote", List.of(delivery), reply);
        failIfMeantTo(delivery);
        return reply;
    }

    /** The row comes first, so the delay cannot have begun before the row's time. */
    @Handles(value = "timer", groupCommit = true)
    public void setTimer(Delivery<Body> delivery) throws SQLException {
        Body body = delivery.body();
        insert("timer", List.of(delivery), null);
        outbox.send(OutboundMessage.toQueue("alarm", body).withId(timerId(body)).withDelay(delayOf(body.number)));
        if (isToBeCancelled(body.number)) {
            outbox.send("cancel", body);
        }
        failIfMeantTo(delivery);
    }

    @Handles(value = "cancel", groupCommit = true)
    public void cancelTimer(Delivery<Body> delivery) throws SQLException {
        if (outbox.cancel("alarm", timerId(delivery.body()))) {
            insert("cancel", List.of(delivery), null);
        }
    }

    private static boolean isToBeCancelled(long number) {
        return number % 2 == 0;
    }

    private static String timerId(Body body) {
        return "timer-" + body.number;
    }

    private void apply(Delivery<Body> delivery) throws SQLException {
        insert(delivery.queue(), List.of(delivery), null);
        failIfMeantTo(delivery);
    }

    private void insert(String queue, List<Delivery<Body>> deliveries, String reply) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into effect values (?, ?, ?, ?)")) {
            for (Delivery<Body> delivery : deliveries) {
                insert.setString(1, queue);
                insert.setLong(2, delivery.body().number);
                insert.setString(3, delivery.body().fate);
                insert.setString(4, reply);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static void failIfMeantTo(Delivery<Body> delivery) {
        String fate = delivery.body().fate;
        boolean first = delivery.attempt() == 1;
        if (fate.equals("HOPELESS")) {
            throw new PermanentFailure("meant to fail for good");
        }
        if (fate.equals("NEEDS_REPLAY") && first) {
            throw new PermanentFailure(UNTIL_REPLAYED);
        }
        if (fate.equals("FAILS_ALWAYS") || (fate.equals("FAILS_ONCE") && first)) {
            throw new IllegalStateException("meant to fail");
        }
    }
}
