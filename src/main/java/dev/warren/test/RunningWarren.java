package dev.warren.test;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.warren.OutboundMessage;
import dev.warren.broker.BrokerErrors;
import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmChannel;
import dev.warren.broker.ConnectionProducer;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.config.SettingsSection;
import dev.warren.publish.MessagePreparer;
import dev.warren.publish.PreparedMessage;
import dev.warren.store.HeldStatus.Attempt;
import dev.warren.store.HeldStatus.MessageStatus;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import dev.warren.store.StandaloneDatabase;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** The broker and the database of the application under test. Connections open at first use, also after a close. */
final class RunningWarren implements AutoCloseable {
    private interface ChannelCall<T> {
        T on(Channel channel) throws IOException;
    }

    private final Settings settings;
    private final DataSource dataSource;
    private final StandaloneDatabase database;
    private @Nullable Connection broker;

    RunningWarren(Settings settings) {
        this.settings = settings;
        dataSource = find(settings);
        database = new StandaloneDatabase(dataSource);
    }

    /** Inside a server it is the application's own, as an Arquillian deployment may not see the driver. */
    @SuppressWarnings("BanJNDI") // the name comes from the settings
    private static DataSource find(Settings settings) {
        try {
            return InitialContext.doLookup(settings.dataSource());
        } catch (NamingException outsideServer) {
            return fromUrl(settings.keys());
        }
    }

    private static DataSource fromUrl(SettingsSection keys) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        String url = keys.required("db.url", "the JDBC URL of the application's database (WARREN_DB_URL)");
        try {
            source.setUrl(url);
        } catch (IllegalArgumentException quotesTheUrl) {
            throw keys.badSecret("db.url", "jdbc:postgresql://HOST:PORT/DATABASE");
        }
        keys.text("db.user").ifPresent(source::setUser);
        keys.text("db.password").ifPresent(source::setPassword);
        return source;
    }

    DataSource dataSource() {
        return dataSource;
    }

    StandaloneDatabase database() {
        return database;
    }

    Map<String, RegisteredQueue> runningQueues() {
        Map<String, RegisteredQueue> queues = new TreeMap<>(database.queues());
        queues.values().removeIf(queue -> queue.reports().isEmpty());
        return queues;
    }

    Optional<String> notStarted() {
        return runningQueues().isEmpty()
                ? Optional.of("No application with a queue is running on this database.")
                : Optional.empty();
    }

    PreparedMessage prepare(OutboundMessage message) {
        Map<String, QueueSettings> queues = new HashMap<>();
        database.queues().forEach((name, queue) -> queues.put(name, queue.settings()));
        return new MessagePreparer(queues::get, settings).prepare(message);
    }

    Confirm send(PreparedMessage message) {
        if (message.dueAt() != null) {
            database.schedule(message.scheduled());
            return Confirm.ACCEPTED;
        }
        return call(channel -> new ConfirmChannel(channel)
                .publish(message.routed())
                .orTimeout(settings.publishTimeout().toMillis(), TimeUnit.MILLISECONDS)
                .join());
    }

    long ready(RegisteredQueue queue) {
        return BrokerLayout.physicalNames(queue.settings()).stream()
                .mapToLong(this::ready)
                .sum();
    }

    /** 0 for a queue that does not exist. */
    long ready(String physicalName) {
        return call(channel -> {
            try {
                return channel.messageCount(physicalName);
            } catch (IOException e) {
                BrokerErrors.rethrowUnless(AMQP.NOT_FOUND, e);
                return 0L;
            }
        });
    }

    static int unacked(RegisteredQueue queue) {
        return queue.reports().stream().mapToInt(QueueReport::unacked).sum();
    }

    static Optional<String> lastError(MessageStatus status) {
        return status.attempts().stream().map(Attempt::error).reduce((earlier, later) -> later);
    }

    String describe(MessageStatus status) {
        String place = switch (status.state()) {
            case SCHEDULED -> "is scheduled for " + status.dueAt();
            case RETRYING -> status.dueAt() == null ? "is being retried" : "waits for a retry at " + status.dueAt();
            case PARKED -> "waits behind an earlier message with its key";
            case DEAD -> "is a dead letter";
            case DISCARDED -> "was discarded";
            case PROCESSED -> "was processed at " + status.processedAt();
            case REPLAYED -> "was replayed to another application's queue";
            case UNKNOWN -> "is not in the database, so it is in the broker, is being handled, or was never sent";
        };
        return "It " + place + ". "
                + lastError(status)
                        .map(error -> "Attempt " + status.attempts().size() + " failed: " + error + "\n")
                        .orElse("")
                + database.sendError(status.queue(), status.id())
                        .map(error -> "It could not be sent: " + error + "\n")
                        .orElse("")
                + describeQueue(status.queue());
    }

    static String describe(StandaloneDatabase.DueMessage message) {
        return "The message " + message.messageId() + " for " + message.destination() + " is due"
                + (message.error() == null ? "." : ", after the error: " + message.error());
    }

    String describeQueue(String name) {
        Map<String, RegisteredQueue> running = runningQueues();
        RegisteredQueue queue = running.get(name);
        if (queue == null) {
            return "No running application has the queue " + name + ". They have " + running.keySet() + ".";
        }
        List<String> causes = queue.reports().stream()
                .map(QueueReport::cause)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return "The queue " + name + " has " + ready(queue) + " ready and " + unacked(queue) + " unacked"
                + (queue.paused() ? ", and is paused" : "")
                + (queue.settings().handled() ? "" : ", and has no handler")
                + (causes.isEmpty() ? "." : ", and is waiting: " + String.join(" ", causes));
    }

    @Override
    public synchronized void close() {
        database.close();
        if (broker != null) {
            broker.abort();
        }
    }

    /** On a channel of its own, since the broker closes one over a missing queue or exchange. */
    private synchronized <T> T call(ChannelCall<T> call) {
        try {
            if (broker == null || !broker.isOpen()) {
                ConnectionFactory factory = new ConnectionProducer(settings)
                        .factory(settings.brokers().get(0));
                factory.setThreadFactory(Executors.defaultThreadFactory());
                broker = factory.newConnection("warren-test");
            }
            Channel channel = broker.createChannel();
            try {
                return call.on(channel);
            } finally {
                channel.abort();
            }
        } catch (IOException | TimeoutException e) {
            throw new IllegalStateException(
                    "The broker " + settings.brokers().get(0) + " failed: " + BrokerErrors.describe(e), e);
        }
    }
}
