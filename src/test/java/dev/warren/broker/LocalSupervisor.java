package dev.warren.broker;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.warren.config.BrokerUri;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.testing.Waiting;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** A supervisor without a server, which a test steps by hand. Nothing consumes its queues. */
public final class LocalSupervisor implements AutoCloseable {
    public final Settings settings;
    public final BrokerSupervisor supervisor;
    public final SpareConnections spares;
    public final Subscriptions subscriptions;
    final AtomicInteger channelsOpened = new AtomicInteger();

    /** Whether to refuse passive declares as RabbitMQ 4.2.6 does, but for the names that match. */
    volatile String passivelyDeclarable = ".*";

    /** What the connections were asked, in order: their names as they open, and the methods of their channels. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    private final BrokerConnection publishing;
    private final BrokerConnection consuming;

    public LocalSupervisor(String brokerUri, String managementUri) {
        Map<String, String> keys = new HashMap<>(Map.of("warren.broker.uri", brokerUri));
        keys.put("warren.broker.management.uri", managementUri);
        settings = Settings.read(keys.keySet(), keys::get, Set.of());
        ConnectionProducer connections = new LocalConnections(settings) {
            @Override
            public ConnectionFactory factory(BrokerUri node) {
                ConnectionFactory real = super.factory(node);
                return new ConnectionFactory() {
                    @Override
                    public Connection newConnection(String name) throws IOException, TimeoutException {
                        calls.add(name.split(" ", -1)[0]);
                        return observed(real.newConnection(name));
                    }
                };
            }
        };
        consuming = connections.consuming();
        publishing = connections.publishing();
        supervisor = new BrokerSupervisor(publishing, consuming, new Declarations(consuming, connections), connections);
        spares = new SpareConnections(publishing, consuming, connections);
        subscriptions = new Subscriptions(consuming, spares, connections, settings);
    }

    public QueueTopology manage(String queue, Map<String, String> keys) {
        return supervisor.manage(QueueSettings.of(queue, keys));
    }

    public void stepUntil(Callable<Boolean> condition) {
        Waiting.until(() -> {
            supervisor.step();
            return condition.call();
        });
    }

    void dropBothConnections() {
        publishing.close();
        consuming.close();
    }

    void dropConnection() {
        consuming.close();
    }

    @Override
    public void close() {
        spares.close();
        supervisor.close();
    }

    private Connection observed(Connection connection) {
        return proxy(Connection.class, (proxy, method, arguments) -> {
            if (!method.getName().equals("openChannel")) {
                return method.invoke(connection, arguments);
            }
            channelsOpened.incrementAndGet();
            return Optional.of(restricted(connection.createChannel()));
        });
    }

    /** An active declare gets the same refusal from the real broker, given an account without that permission. */
    private Channel restricted(Channel channel) {
        return proxy(Channel.class, (proxy, method, arguments) -> {
            calls.add(method.getName());
            if (method.getName().endsWith("DeclarePassive")
                    && arguments[0] instanceof String name
                    && !name.matches(passivelyDeclarable)) {
                return method.getName().startsWith("queue")
                        ? channel.queueDeclare(name, true, false, false, null)
                        : channel.exchangeDeclare(name, "topic", true);
            }
            return method.invoke(channel, arguments);
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            try {
                return handler.invoke(proxy, method, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
