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
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Sends at once and waits for the broker or, for a delayed message, for the database. */
@Singleton
class ConfirmedPublisher implements Publisher {
    private final Preparation preparation;
    private final ConfirmingSender sender;
    private final Database database;
    private final DatabaseHealth databaseHealth;
    private final Relay relay;
    private final Meters meters;
    private final Duration timeout;

    @Inject
    ConfirmedPublisher(
            Preparation preparation,
            ConfirmingSender sender,
            Database database,
            DatabaseHealth databaseHealth,
            Relay relay,
            Meters meters,
            Settings settings) {
        this.preparation = preparation;
        this.sender = sender;
        this.database = database;
        this.databaseHealth = databaseHealth;
        this.relay = relay;
        this.meters = meters;
        this.timeout = settings.publishTimeout();
    }

    @Override
    public String send(OutboundMessage message) {
        PublishResult result = send(List.of(prepare(message, "")), false).get(0);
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
        List<Prepared> prepared = prepareAll(messages);
        for (Prepared message : prepared) {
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

    private List<Prepared> prepareAll(List<OutboundMessage> messages) {
        return IntStream.range(0, messages.size())
                .mapToObj(i -> prepare(messages.get(i), "Item " + i + ": "))
                .toList();
    }

    private Prepared prepare(OutboundMessage message, String which) {
        try {
            return preparation.prepare(message);
        } catch (PublishException e) {
            meters.published(e.status());
            throw new PublishException(e.status(), null, which + e.getMessage());
        }
    }

    private List<PublishResult> send(List<Prepared> messages, boolean packed) {
        List<Integer> now = new ArrayList<>();
        List<Integer> later = new ArrayList<>();
        for (int i = 0; i < messages.size(); i++) {
            (messages.get(i).dueAt() == null ? now : later).add(i);
        }
        Confirm[] answers = new Confirm[messages.size()];
        if (!later.isEmpty()) {
            Confirm stored = store(later.stream().map(messages::get).toList());
            later.forEach(i -> answers[i] = stored);
        }
        if (!now.isEmpty()) {
            List<Packing.Parcel> parcels = packed ? Packing.packed(messages, now) : Packing.singly(messages, now);
            long start = System.nanoTime();
            List<Confirm> confirms = sender.sendInOrder(
                    parcels.stream().map(Packing.Parcel::envelope).toList(),
                    parcels.stream().map(Packing.Parcel::line).toList(),
                    () -> true);
            meters.confirmed(Duration.ofNanos(System.nanoTime() - start));
            for (int p = 0; p < parcels.size(); p++) {
                for (int member : parcels.get(p).members()) {
                    answers[member] = confirms.get(p);
                }
            }
        }
        List<PublishResult> results = new ArrayList<>(messages.size());
        for (int i = 0; i < answers.length; i++) {
            meters.published(answers[i].status());
            results.add(new PublishResult(messages.get(i).id(), answers[i].status(), answers[i].detail()));
        }
        return results;
    }

    private Confirm store(List<Prepared> messages) {
        Optional<String> trouble = databaseHealth.trouble();
        if (trouble.isPresent()) {
            return new Confirm(PublishStatus.NOT_SENT, "A delayed message waits in the database. " + trouble.get());
        }
        try {
            database.transaction(timeout, sql -> {
                DueMessages.schedule(
                        sql, messages.stream().map(Prepared::scheduled).toList());
                return true;
            });
        } catch (DatabaseException e) {
            return new Confirm(PublishStatus.UNCONFIRMED, "The database did not confirm that it holds the message.");
        }
        relay.nudge();
        return Confirm.ACCEPTED;
    }
}
