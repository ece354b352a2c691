package example.manual;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.PermanentFailure;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;

/** Books payments, with plain JDBC. */
@ApplicationScoped
public class Payments {
    @Inject
    DataSource database;

    @Inject
    @Channel("paid")
    Emitter<Payment> paid;

    @Handles("payments")
    public void book(Delivery<Payment> payment) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement insert =
                        connection.prepareStatement("insert into payments select ?, id from purchases where id = ?")) {
            insert.setString(1, payment.id());
            insert.setLong(2, payment.body().orderId());
            if (insert.executeUpdate() == 0) {
                throw new PermanentFailure("there is no such order");
            }
        }
        announce(payment.body());
    }

    /** If the message cannot be stored, the commit fails, so the result needs no checking. */
    private void announce(Payment payment) {
        var unused = paid.send(payment);
    }
}
