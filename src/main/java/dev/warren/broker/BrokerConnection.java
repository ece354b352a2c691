package dev.warren.broker;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import dev.warren.config.BrokerUri;
import dev.warren.config.ThisInstance;
import java.io.IOException;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A named connection to any one node, which can be opened again after it is lost. */
final class BrokerConnection {
    private static final Logger LOG = Logger.getLogger(BrokerConnection.class.getName());

    private final String name;
    private final ConnectionProducer connections;
    private volatile String clusterName = "";
    private volatile @Nullable Connection connection;
    private volatile @Nullable Socket socket;
    private volatile @Nullable BrokerUri connectedTo;
    private volatile @Nullable String blockedBy;
    private volatile boolean closedPermanently;
    private volatile String lastError = "not connected yet";
    private volatile Instant changedAt = ThisInstance.STARTED_AT;
    private volatile Instant undecodableAt = Instant.EPOCH;
    private volatile BrokerVersion version = BrokerVersion.parse("");
    private volatile Runnable onUndecodable = () -> {};

    BrokerConnection(String name, ConnectionProducer connections) {
        this.name = name;
        this.connections = connections;
    }

    boolean isOpen() {
        Connection current = connection;
        return current != null && current.isOpen();
    }

    /** Why nothing can be sent on it now; empty if it is open and not blocked. */
    Optional<String> problem() {
        if (!isOpen()) {
            return Optional.of("The broker cannot be reached: " + lastError);
        }
        return Optional.ofNullable(blockedBy).map(reason -> "The broker blocks publishers: " + reason);
    }

    /** When it last opened, closed, or was blocked or unblocked. */
    Instant changedAt() {
        return changedAt;
    }

    /** When a message that the client cannot decode last killed it. */
    Instant undecodableAt() {
        return undecodableAt;
    }

    /** Runs on the reader when it meets such a message, while the connection can still be written to. */
    void onUndecodable(Runnable action) {
        onUndecodable = action;
    }

    Channel createChannel() throws IOException {
        Connection current = connection;
        if (current == null) {
            throw new IOException(lastError);
        }
        try {
            return current.openChannel().orElseThrow(() -> new IOException("the broker allows no more channels"));
        } catch (ShutdownSignalException closed) {
            throw new IOException(closed);
        }
    }

    /** Tries each node once, unless it is open already. */
    boolean open() {
        if (!isOpen() && openToOneOf(connections.nodesToTry())) {
            connections.worked(requireNonNull(connectedTo));
        }
        return isOpen();
    }

    /** Opens it on another node than the other's, and if possible not on the one that the other would try next. */
    void openOnOtherNodeThan(BrokerConnection other) {
        List<BrokerUri> nodes = new ArrayList<>(connections.nodesToTry());
        nodes.removeIf(node -> node.equals(other.connectedTo));
        Collections.reverse(nodes);
        openToOneOf(nodes);
    }

    boolean hasNodeOf(BrokerConnection other) {
        return Objects.equals(connectedTo, other.connectedTo);
    }

    private boolean openToOneOf(List<BrokerUri> nodes) {
        closeSocket();
        Set<String> errors = new TreeSet<>();
        for (BrokerUri node : nodes) {
            try {
                connect(node);
                if (closedPermanently) {
                    close();
                }
                return isOpen();
            } catch (IOException | TimeoutException | ShutdownSignalException e) {
                closeSocket();
                errors.add(node + ": " + BrokerErrors.describe(e));
            }
        }
        lastError = String.join("; ", errors);
        return false;
    }

    /** Closes it cleanly if the broker is reading, and never hangs if it is not. */
    void close() {
        Connection current = connection;
        if (current != null && blockedBy == null) {
            current.abort(1000);
        }
        closeSocket();
    }

    /** Also ends a connection that another thread is still opening. */
    void closePermanently() {
        closedPermanently = true;
        close();
    }

    /** This is the only way to free a thread that is stuck writing to it. */
    void closeSocket() {
        Socket current = socket;
        if (current == null || current.isClosed()) {
            return;
        }
        try (current) {
            current.setSoLinger(true, 0); // or a TLS socket would wait for that same thread
        } catch (IOException e) {
            LOG.log(Level.FINE, "The socket was closed already", e);
        }
    }

    /** Of the node that it was last connected to. */
    BrokerVersion version() {
        return version;
    }

    private void connect(BrokerUri node) throws IOException, TimeoutException {
        ConnectionFactory factory = connections.factory(node);
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            /** Logs nothing, as {@link #lost} reports it in one line. */
            @Override
            public void handleUnexpectedConnectionDriverException(Connection failed, Throwable thrown) {
                if (isUndecodable(thrown)) {
                    onUndecodable.run();
                }
            }
        });
        factory.setSocketConfigurator(opened -> {
            opened.setTcpNoDelay(true);
            socket = opened;
        });
        if (node.tls()) {
            factory.enableHostnameVerification(); // adds to the configurator above, so it comes after it
        }
        Connection opened = factory.newConnection(name);
        blockedBy = null;
        opened.addBlockedListener(this::blocked, () -> blocked(null));
        opened.addShutdownListener(signal -> lost(node, signal));
        version =
                BrokerVersion.parse(String.valueOf(opened.getServerProperties().get("version")));
        clusterName = String.valueOf(opened.getServerProperties().get("cluster_name"));
        connectedTo = node;
        connection = opened;
        changedAt = Instant.now();
        LOG.info(() -> name + " is connected to " + node);
    }

    String clusterName() {
        return clusterName;
    }

    private static boolean isUndecodable(@Nullable Throwable cause) {
        return cause instanceof MalformedFrameException || cause instanceof RuntimeException || cause instanceof Error;
    }

    private void blocked(@Nullable String reason) {
        blockedBy = reason;
        changedAt = Instant.now();
        LOG.warning(
                () -> reason == null ? "The broker takes messages again" : "The broker blocks publishers: " + reason);
    }

    private void lost(BrokerUri node, ShutdownSignalException signal) {
        changedAt = Instant.now();
        if (signal.isInitiatedByApplication()) {
            lastError = "Warren closed the connection";
            return;
        }
        if (isUndecodable(signal.getCause())) {
            undecodableAt = changedAt;
        }
        lastError = node + ": " + BrokerErrors.describe(signal);
        LOG.warning(() -> name + " lost its connection to " + lastError);
    }
}
