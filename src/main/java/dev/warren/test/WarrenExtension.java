package dev.warren.test;

import static java.util.Objects.requireNonNullElse;

import dev.warren.OutboundMessage;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.broker.Confirm;
import dev.warren.publish.PreparedMessage;
import dev.warren.store.DatabaseException;
import dev.warren.store.HeldStatus.MessageState;
import dev.warren.store.HeldStatus.MessageStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Tests a running application through its broker and database. Put it in a field with {@code @RegisterExtension}.
 *
 * <p>It reads {@code WARREN_BROKER_URI}, {@code WARREN_DB_URL}, {@code WARREN_DB_USER} and {@code WARREN_DB_PASSWORD}
 * through MicroProfile Config, and connects at first use. Inside a server, as under Arquillian, it uses the
 * application's data source in place of the last three; call it outside a transaction there.
 *
 * <p>A wait that fails throws an {@link AssertionError} that says where the message is, and its last error.
 */
public final class WarrenExtension implements AfterEachCallback, AfterAllCallback {
    private static final Duration POLL = Duration.ofMillis(50);

    private final TestSettings settings;
    private final Duration timeout;
    private @Nullable RunningWarren connected;

    public WarrenExtension() {
        this(TestSettings.DEFAULT, Duration.ofSeconds(30));
    }

    private WarrenExtension(TestSettings settings, Duration timeout) {
        this.settings = settings;
        this.timeout = timeout;
    }

    /** Returns an extension whose waits last this long, in place of 30 seconds. */
    public WarrenExtension withTimeout(Duration timeout) {
        return new WarrenExtension(settings, timeout);
    }

    /** Returns an extension with that setting, such as {@code warren.db.url}, in place of the environment's. */
    public WarrenExtension withSetting(String key, String value) {
        return new WarrenExtension(settings.with(key, value), timeout);
    }

    /** Sends {@code body} to a queue, encoded as {@link OutboundMessage#toQueue} describes. */
    public String send(String queue, Object body) {
        return send(OutboundMessage.toQueue(queue, body));
    }

    /** Sends the event to every queue that handles its type. */
    public String publish(Object event) {
        return send(OutboundMessage.event(event));
    }

    /**
     * Sends as {@link dev.warren.Publisher#send} does, once the application has started and the destination exists.
     *
     * @return the message's id
     * @throws PublishException if the message is invalid, or the broker refuses it
     */
    public String send(OutboundMessage message) {
        return send(prepare(message));
    }

    /** See {@link #deliverTwice(OutboundMessage)}. */
    public String deliverTwice(String queue, Object body) {
        return deliverTwice(OutboundMessage.toQueue(queue, body));
    }

    /** Sends two copies with one id, as a producer that repeats does, and returns that id when both are through. */
    public String deliverTwice(OutboundMessage message) {
        PreparedMessage prepared = prepare(message);
        send(prepared);
        send(prepared);
        awaitIdle(message.exchange().isEmpty() ? new String[] {message.routingKey()} : new String[0]);
        return prepared.id();
    }

    /** Waits until the handler's transaction has committed. It fails at once if the message becomes a dead letter. */
    public void awaitProcessed(String queue, String id) {
        awaitMessage(queue, id, "to be processed", status -> status.state() == MessageState.PROCESSED);
    }

    /** Waits until the message is a dead letter. It fails if the message is processed instead. */
    public DeadLetter awaitDeadLetter(String queue, String id) {
        awaitMessage(queue, id, "to be a dead letter", status -> status.state() == MessageState.DEAD);
        return deadLetters(queue).stream()
                .filter(letter -> letter.messageId().equals(id))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** Waits until an attempt has failed and the next is not due yet, and returns the last error. */
    public String awaitRetry(String queue, String id) {
        awaitMessage(
                queue,
                id,
                "to wait for a retry",
                status -> status.state() == MessageState.RETRYING
                        && requireNonNullElse(status.dueAt(), Instant.MIN).isAfter(Instant.now()));
        return RunningWarren.lastError(warren().database().status(queue, id)).orElse("");
    }

    /**
     * Waits until those queues, or else all, have no message to handle, and the outbox has none for them. Dead letters do
     * not count, nor messages that wait for a time or for their destination to exist. It takes about a second at least.
     */
    public void awaitIdle(String... queues) {
        await("the queues to be idle", new IdleCheck(warren(), List.of(queues))::whyNotIdle);
    }

    /**
     * Makes the queue's delayed messages and retries due now. The application sends them within a second.
     *
     * @param queue empty for delayed events and other messages to an exchange
     * @return their number
     */
    public int makeDue(String queue) {
        return warren().database().makeDue(queue);
    }

    /** All that are not replayed or discarded, oldest first. */
    public List<DeadLetter> deadLetters(String queue) {
        return warren().database().deadLetters(queue, DeadLetter.class);
    }

    /** A new connection to the database, for the test's own queries. The caller closes it. */
    public Connection connection() throws SQLException {
        return warren().dataSource().getConnection();
    }

    @Override
    public synchronized void afterEach(ExtensionContext context) {
        if (connected != null) {
            connected.close();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        afterEach(context);
    }

    private synchronized RunningWarren warren() {
        if (connected == null) {
            connected = new RunningWarren(settings.read());
        }
        return connected;
    }

    /** A queue's settings can decide the id, and the application registers them when it starts. */
    private PreparedMessage prepare(OutboundMessage message) {
        await("the application to start", warren()::notStarted);
        return warren().prepare(message);
    }

    private String send(PreparedMessage message) {
        await("the message's destination", () -> {
            Confirm confirm = warren().send(message);
            if (confirm.status() == PublishStatus.UNROUTABLE || confirm.status() == PublishStatus.NO_EXCHANGE) {
                return Optional.of(confirm.detail());
            }
            if (!confirm.accepted()) {
                throw new PublishException(confirm.status(), message.id(), confirm.detail());
            }
            return Optional.empty();
        });
        return message.id();
    }

    private void awaitMessage(String queue, String id, String expectation, Predicate<MessageStatus> reached) {
        String what = "the message " + id + " " + expectation;
        IdleCheck idle = new IdleCheck(warren(), List.of(queue));
        await(what, () -> {
            MessageStatus status = warren().database().status(queue, id);
            // A processed id can still get a dead letter, from a second message with another body that is on its way.
            boolean settled = status.state() == MessageState.PROCESSED
                    && !reached.test(status)
                    && idle.whyNotIdle().isEmpty();
            if (settled) {
                status = warren().database().status(queue, id);
            }
            if (reached.test(status)) {
                return Optional.empty();
            }
            if (status.state() == MessageState.DEAD || settled) {
                throw new AssertionError("Expected " + what + ". " + warren().describe(status));
            }
            return Optional.of(warren().describe(status));
        });
    }

    /** Asks until the check returns no reason to wait. Warren's tables are missing until the application has first started. */
    private void await(String what, Supplier<Optional<String>> check) {
        Instant deadline = Instant.now().plus(timeout);
        while (true) {
            Optional<String> reason;
            try {
                reason = check.get();
            } catch (DatabaseException e) {
                reason = Optional.of(String.valueOf(e.getMessage()));
            }
            if (reason.isEmpty()) {
                return;
            }
            if (Instant.now().isAfter(deadline) || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("Waited " + timeout.toMillis() + " ms for " + what + ". " + reason.get());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
