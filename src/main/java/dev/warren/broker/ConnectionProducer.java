package dev.warren.broker;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import dev.warren.config.BrokerUri;
import dev.warren.config.Settings;
import dev.warren.config.ThisInstance;
import dev.warren.config.Trust;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;

/**
 * The CDI producer of the instance's two connections. They start closed: the {@link BrokerSupervisor} opens them. See
 * {@link ChannelProducer} for per-thread channels.
 */
@Singleton
public class ConnectionProducer {
    /** Short, because a dead connection keeps its messages from everyone until it is noticed. */
    private static final int HEARTBEAT_SECONDS = 5;

    private static final int CONNECT_MILLIS = 4_000;
    private static final int CALL_MILLIS = 10_000;

    /** Above the most that a broker can be set to take: a body at the client's limit kills the connection. */
    private static final int MAX_BODY_BYTES = (512 << 20) + 1;

    private final List<BrokerUri> nodes;
    private final SSLContext trust;
    private final boolean hasCertificate;
    private final AtomicInteger preferredNode;

    @Resource
    ManagedThreadFactory threads;

    @Inject
    public ConnectionProducer(Settings settings) {
        nodes = settings.brokers();
        trust = Trust.brokerContext(settings);
        hasCertificate = Trust.hasBrokerCertificate(settings);
        preferredNode = new AtomicInteger(ThreadLocalRandom.current().nextInt(nodes.size()));
    }

    @Produces
    @Singleton
    @Publishing
    BrokerConnection publishing() {
        return create("publish");
    }

    @Produces
    @Singleton
    @Consuming
    BrokerConnection consuming() {
        return create("consume");
    }

    /** A further connection, for work that may kill it. The caller opens and closes it. */
    BrokerConnection create(String purpose) {
        return new BrokerConnection("warren-" + purpose + " " + ThisInstance.NAME, this);
    }

    /** Every node, the one that last worked first. */
    List<BrokerUri> nodesToTry() {
        List<BrokerUri> order = new ArrayList<>(nodes);
        Collections.rotate(order, -preferredNode.get());
        return order;
    }

    void worked(BrokerUri node) {
        preferredNode.set(nodes.indexOf(node));
    }

    public ConnectionFactory factory(BrokerUri node) {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(node.host());
        factory.setPort(node.port());
        // With neither a user nor a certificate, the client logs in as guest.
        if (node.user() != null) {
            factory.setUsername(node.user());
            factory.setPassword(node.password());
        } else if (hasCertificate) {
            factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        }
        factory.setVirtualHost(node.virtualHost());
        if (node.tls()) {
            factory.useSslProtocol(trust);
        }
        // The client's recovery misses closed channels and cancelled consumers, and confirms what never arrived.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        factory.setConnectionTimeout(CONNECT_MILLIS);
        factory.setHandshakeTimeout(2 * CONNECT_MILLIS); // half for each of its two steps
        factory.setChannelRpcTimeout(CALL_MILLIS);
        factory.setChannelShouldCheckRpcResponseType(true);
        factory.setMaxInboundMessageBodySize(MAX_BODY_BYTES);
        factory.setThreadFactory(threads);
        factory.setSharedExecutor(new DirectExecutor());
        return factory;
    }

    /** A delivery only goes into a buffer, so the connection's reader can do that, and nothing piles up unaccounted. */
    private static final class DirectExecutor extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return true;
        }
    }
}
