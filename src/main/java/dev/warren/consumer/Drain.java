package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.warren.config.QueueSettings;
import dev.warren.store.DatabaseException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Turns what the broker has given up on into dead letters. Its copies of those that are stored already are dropped. */
final class Drain implements Processor {
    static final int PREFETCH = 100;

    private record Batch(QueueSettings queue, List<Item> items) {}

    private final Toolkit kit;
    private final Function<String, Tally> tallies;
    private final Deque<InHand> waiting = new ArrayDeque<>();
    private final Deque<Batch> batches = new ArrayDeque<>();

    Drain(Toolkit kit, Function<String, Tally> tallies) {
        this.kit = kit;
        this.tallies = tallies;
    }

    @Override
    public int appetite() {
        return PREFETCH;
    }

    @Override
    public void accept(List<InHand> deliveries) {
        deliveries.forEach(delivery -> delivery.expect(1));
        waiting.addAll(deliveries);
    }

    @Override
    public boolean busy() {
        return !waiting.isEmpty() || !batches.isEmpty();
    }

    @Override
    public Optional<String> step() {
        try {
            sort();
            store(batches.getFirst());
            return Optional.empty();
        } catch (DatabaseException e) {
            return DatabaseException.lostToRival(e) || !kit.databaseHealth.check()
                    ? Optional.empty()
                    : Optional.of("Dead letters cannot be stored: " + e.getMessage());
        }
    }

    @Override
    public void forgetUnstarted() {
        waiting.clear();
        batches.clear();
    }

    private void sort() {
        if (waiting.stream()
                .anyMatch(delivery -> kit.registry.settings(Death.of(delivery).queue()) == null)) {
            kit.registry.exchange(); // another instance may only just have registered it
        }
        Map<String, Batch> byQueue = new LinkedHashMap<>();
        for (InHand delivery : waiting) {
            Death death = Death.of(delivery);
            Batch batch = byQueue.computeIfAbsent(death.queue(), name -> new Batch(settings(name), new ArrayList<>()));
            for (Item item : Item.of(delivery, death.envelope(), batch.queue())) {
                item.finding = requireNonNullElse(item.finding, death.finding());
                batch.items().add(item);
            }
        }
        waiting.clear();
        batches.addAll(byQueue.values());
    }

    private QueueSettings settings(String queue) {
        return requireNonNullElseGet(kit.registry.settings(queue), () -> QueueSettings.ofStranger(queue));
    }

    private void store(Batch batch) {
        QueueSettings queue = batch.queue();
        List<Case> cases = batch.items().stream().limit(PREFETCH).map(Case::new).toList();
        Recording.Written written = kit.database.transaction(sql -> {
            new Admission(queue, kit.inbox).admit(sql, cases);
            return new Recording(queue, kit.inbox, () -> false, false).record(sql, cases);
        });
        written.settlements().forEach((one, settlement) -> {
            one.item.delivery.settleOne(settlement.reply());
            batch.items().remove(one.item);
            if (settlement.hold() != null) {
                tallies.apply(queue.name()).settled(one.id, settlement);
            }
        });
        if (written.relayHasWork()) {
            kit.relay.nudge();
        }
        if (batch.items().isEmpty()) {
            batches.removeFirst();
        }
    }
}
