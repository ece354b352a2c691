package dev.warren.publish;

import dev.warren.OutboundMessage;
import dev.warren.PublishException;
import dev.warren.PublishResult;
import dev.warren.PublishStatus;
import dev.warren.Publisher;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.config.Settings;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.DueMessages;
import dev.warren.telemetry.Meters;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends at once and waits for the broker or, for a delayed message, for the database. */
@Singleton
class ConfirmedPublisher implements Publisher {
    private final MessagePreparer preparer;
    private final ConfirmingSender sender;
    private final Database database;
    private final DatabaseHealth databaseHealth;
    private final Relay relay;
    private final Provider<Requests> requests;
    private final Meters meters;
    private final Duration timeout;

    @Inject
    ConfirmedPublisher(
            MessagePreparer preparer,
            ConfirmingSender sender,
            Database database,
            DatabaseHealth databaseHealth,
            Relay relay,
            Provider<Requests> requests,
            Meters meters,
            Settings settings) {
        this.preparer = preparer;
        this.sender = sender;
        this.database = database;
        this.databaseHealth = databaseHealth;
        this.relay = relay;
        this.requests = requests;
        this.meters = meters;
        this.timeout = settings.publishTimeout();
    }

    @Override
    public String send(OutboundMessage message) {
        return send(prepare(message, ""));
    }

    @Override
    public <R> @Nullable R request(OutboundMessage message, Class<R> replyType, Duration timeout) {
        return requests.get().sendAndWait(message, replyType, timeout);
    }

    String send(PreparedMessage message) {
        PublishResult result = send(List.of(message), false).get(0);
        if (!result.accepted()) {
            throw new PublishException(result.status(), result.id(), result.detail());
        }
        return result.id();
    }

    @Override
    public List<PublishResult> sendAll(List<OutboundMessage> messages) {
        return send(prepareAll(messages), false);
    }

    @Override
    public List<PublishResult> sendPacked(List<OutboundMessage> messages) {
        List<PreparedMessage> prepared = prepareAll(messages);
        for (PreparedMessage message : prepared) {
            if (message.queue() != null && !message.queue().handled()) {
                throw new PublishException(
                        PublishStatus.INVALID,
                        null,
                        "Only Warren can read a pack, and the queue "
                                + message.queue().name() + " has handler=none.");
            }
        }
        return send(prepared, true);
    }

    private List<PreparedMessage> prepareAll(List<OutboundMessage> messages) {
        return IntStream.range(0, messages.size())
                .mapToObj(i -> prepare(messages.get(i), "Item " + i + ": "))
                .toList();
    }

    PreparedMessage prepare(OutboundMessage message, String prefix) {
        try {
            return preparer.prepare(message);
        } catch (PublishException e) {
            meters.published(e.status());
            throw new PublishException(e.status(), null, prefix + e.getMessage());
        }
    }

    private List<PublishResult> send(List<PreparedMessage> messages, boolean packed) {
        List<Integer> now = new ArrayList<>();
        List<Integer> later = new ArrayList<>();
        for (int i = 0; i < messages.size(); i++) {
            (messages.get(i).dueAt() == null ? now : later).add(i);
        }
        Confirm[] byMessage = new Confirm[messages.size()];
        if (!later.isEmpty()) {
            Confirm stored = store(later.stream().map(messages::get).toList());
            later.forEach(i -> byMessage[i] = stored);
        }
        if (!now.isEmpty()) {
            List<Packer.Transmission> transmissions =
                    packed ? Packer.packed(messages, now) : Packer.singly(messages, now);
            long start = System.nanoTime();
            List<Confirm> confirms = sender.sendInOrder(
                    transmissions.stream().map(Packer.Transmission::envelope).toList(),
                    transmissions.stream().map(Packer.Transmission::orderKey).toList(),
                    () -> true);
            meters.confirmed(Duration.ofNanos(System.nanoTime() - start));
            for (int p = 0; p < transmissions.size(); p++) {
                for (int member : transmissions.get(p).members()) {
                    byMessage[member] = confirms.get(p);
                }
            }
        }
        List<PublishResult> results = new ArrayList<>(messages.size());
        for (int i = 0; i < byMessage.length; i++) {
            meters.published(byMessage[i].status());
            results.add(new PublishResult(messages.get(i).id(), byMessage[i].status(), byMessage[i].detail()));
        }
        return results;
    }

    private Confirm store(List<PreparedMessage> messages) {
        Optional<String> problem = databaseHealth.problem();
        if (problem.isPresent()) {
            return new Confirm(PublishStatus.NOT_SENT, "A delayed message waits in the database. " + problem.get());
        }
        try {
            database.transaction(timeout, sql -> {
                DueMessages.schedule(
                        sql, messages.stream().map(PreparedMessage::scheduled).toList());
                return true;
            });
        } catch (DatabaseException e) {
            return new Confirm(PublishStatus.UNCONFIRMED, "The database did not confirm that it holds the message.");
        }
        relay.nudge();
        return Confirm.ACCEPTED;
    }
}
