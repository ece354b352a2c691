package dev.warren.bench.peers;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.sql.DriverManager;
import java.sql.SQLException;

/** The consumers that use no framework. */
public final class PlainClientPeer {
    private PlainClientPeer() {}

    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(System.getenv("WARREN_BROKER_URI"));
        Connection broker = factory.newConnection();
        Commands.obey(queues ->
                queues.get(0).equals("no-op") ? new NoOpConsumer(broker, queues) : BatchConsumer.start(broker, queues));
    }

    static java.sql.Connection connectToDatabase() throws SQLException {
        return DriverManager.getConnection(
                System.getenv("WARREN_DB_URL"), System.getenv("WARREN_DB_USER"), System.getenv("WARREN_DB_PASSWORD"));
    }
}
