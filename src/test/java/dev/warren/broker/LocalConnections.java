package dev.warren.broker;

import com.rabbitmq.client.ConnectionFactory;
import dev.warren.config.BrokerUri;
import dev.warren.config.Settings;

/** Warren's connections, without a server. */
public class LocalConnections extends ConnectionProducer {
    LocalConnections(Settings settings) {
        super(settings);
    }

    /** Returns why no connection opens with these settings; empty if one does. */
    public static String tryOnce(Settings settings) {
        BrokerConnection connection = new LocalConnections(settings).publishing();
        connection.open();
        String problem = connection.problem().orElse("");
        connection.close();
        return problem;
    }

    @Override
    public ConnectionFactory factory(BrokerUri node) {
        ConnectionFactory factory = super.factory(node);
        factory.setThreadFactory(Thread::new);
        return factory;
    }
}
