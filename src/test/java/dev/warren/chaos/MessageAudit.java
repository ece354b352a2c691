package dev.warren.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.warren.chaos.FaultInjector.Injected;
import dev.warren.chaos.Receivers.Receipt;
import dev.warren.chaos.app.Handlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** What became of every accepted message. */
final class MessageAudit {
    enum Breach {
        /** It has neither an effect nor a dead letter, or what its handler sent on has neither. */
        LOST("lost"),
        /** It has more than one of those, or was sent on more often than it was applied. */
        DOUBLED("doubled"),
        /** It took effect after a later message with its key. */
        OUT_OF_ORDER("out of order"),
        UNINTENDED_DEAD("unintended dead letters"),
        NOT_ROLLED_BACK("applied though they failed"),
        EARLY("timers that came early"),
        UNANSWERED("requests without a reply"),
        /** It is not that of the run that committed. */
        WRONG_REPLY("wrong replies"),
        CHANGED_ID("mails and webhooks without one constant id"),
        UNEXPLAINED_REPEAT("mails and webhooks repeated without a fault");

        final String words;

        Breach(String words) {
            this.words = words;
        }
    }

    /**
     * What the database holds, as message numbers with one entry for each row.
     *
     * @param order the ordered queue's effects, and the moments before dead letters were discarded, oldest first
     * @param replies what each request's committed run returned
     * @param timers how long after it was set each timer ran
     */
    record Stored(
            List<Long> applied,
            List<Long> dead,
            List<Long> appliedOnward,
            List<Long> deadOnward,
            List<Long> order,
            Map<Long, String> replies,
            Map<Long, Duration> timers) {}

    /** What requesters and receivers got, oldest first, and the faults. */
    record Observed(List<Reply> replies, List<Receipt> receipts, List<Injected> faults) {}

    record Reply(long number, String text) {
        static final String FAILED = "failed";
    }

    /** A call may be under way for this long before a fault, and a connection may fail this long after one. */
    private static final Duration MARGIN = Duration.ofSeconds(3);

    final long accepted;
    final long applied;
    final long dead;
    final long sentOn;
    final long timersRun;
    final long timersCancelled;
    final long answered;
    final long replayed;
    final long received;
    final long repeated;
    private final Map<Breach, List<Long>> breaches = new EnumMap<>(Breach.class);

    MessageAudit(Collection<Message> messages, Stored stored, Observed observed) {
        Map<Long, List<Receipt>> receipts = observed.receipts().stream().collect(groupingBy(Receipt::number));
        Map<Long, List<Reply>> replies = observed.replies().stream().collect(groupingBy(Reply::number));
        Map<Long, Long> effects = count(stored.applied());
        receipts.keySet().forEach(number -> effects.merge(number, 1L, Long::sum));
        Map<Long, Long> deaths = count(stored.dead());
        Map<Long, Long> onwardEffects = count(stored.appliedOnward());
        Map<Long, Long> onwardDeaths = count(stored.deadOnward());
        for (Message message : messages) {
            long number = message.number();
            long effect = effects.getOrDefault(number, 0L);
            long death = deaths.getOrDefault(number, 0L);
            long onward = onwardEffects.getOrDefault(number, 0L) + onwardDeaths.getOrDefault(number, 0L);
            long onwardDue = effect > 0 && message.queue().sendsOn() ? 1 : 0;
            note(Breach.LOST, number, effect + death == 0 || onward < onwardDue);
            note(Breach.DOUBLED, number, effect + death > 1 || onward > 1);
            note(Breach.NOT_ROLLED_BACK, number, (effect > 0 && message.meantToDie()) || (onward > 0 && effect == 0));
            note(Breach.UNANSWERED, number, message.queue() == ChaosQueue.QUOTE && !replies.containsKey(number));
        }
        Map<Long, Message> byNumber = messages.stream().collect(toMap(Message::number, Function.identity()));
        for (long number : stored.dead()) {
            Message message = byNumber.get(number);
            note(Breach.UNINTENDED_DEAD, number, message == null || !message.meantToDie());
        }
        stored.deadOnward().forEach(number -> note(Breach.UNINTENDED_DEAD, number, true));
        checkOrder(byNumber, stored.order());
        stored.timers()
                .forEach((number, took) -> note(Breach.EARLY, number, took.compareTo(Handlers.delayOf(number)) < 0));
        replies.forEach((number, got) -> {
            String right = stored.replies().getOrDefault(number, Reply.FAILED);
            note(
                    Breach.WRONG_REPLY,
                    number,
                    got.stream().anyMatch(reply -> !reply.text().equals(right)));
        });
        receipts.forEach((number, copies) -> checkRepeats(number, copies, observed.faults()));

        accepted = messages.size();
        applied = count(messages, effects, message -> true);
        dead = count(messages, deaths, message -> true);
        sentOn = count(messages, onwardEffects, message -> message.queue() != ChaosQueue.TIMER);
        timersRun = stored.timers().size();
        timersCancelled = count(messages, onwardEffects, message -> message.queue() == ChaosQueue.TIMER) - timersRun;
        answered = replies.size();
        replayed = count(messages, effects, message -> message.fate() == Message.Fate.NEEDS_REPLAY);
        received = receipts.size();
        repeated = observed.receipts().size() - received;
    }

    /** The numbers of the messages concerned. */
    List<Long> of(Breach breach) {
        return breaches.getOrDefault(breach, List.of());
    }

    boolean isClean() {
        return breaches.isEmpty();
    }

    private void checkOrder(Map<Long, Message> messages, List<Long> order) {
        Map<String, Long> highest = new HashMap<>();
        order.stream()
                .distinct()
                .filter(number ->
                        messages.containsKey(number) && messages.get(number).key() != null)
                .forEachOrdered(number -> note(
                        Breach.OUT_OF_ORDER,
                        number,
                        highest.merge(messages.get(number).key(), number, Math::max) > number));
    }

    /** Each copy but the last must have arrived while a fault could keep Warren from recording that. */
    private void checkRepeats(long number, List<Receipt> copies, List<Injected> faults) {
        String id = copies.get(0).id();
        note(Breach.CHANGED_ID, number, id == null || copies.stream().anyMatch(copy -> !id.equals(copy.id())));
        note(
                Breach.UNEXPLAINED_REPEAT,
                number,
                copies.stream()
                        .limit(copies.size() - 1L)
                        .anyMatch(copy -> faults.stream().noneMatch(fault -> explains(fault, copy))));
    }

    private static boolean explains(Injected fault, Receipt copy) {
        return fault.kind().explainsRepeats()
                && copy.at().isAfter(fault.began().minus(MARGIN))
                && copy.at().isBefore(fault.ended().plus(MARGIN));
    }

    private static long count(Collection<Message> messages, Map<Long, Long> among, Predicate<Message> which) {
        return messages.stream()
                .filter(which.and(message -> among.containsKey(message.number())))
                .count();
    }

    private void note(Breach breach, long number, boolean happened) {
        if (happened) {
            breaches.computeIfAbsent(breach, first -> new ArrayList<>()).add(number);
        }
    }

    private static Map<Long, Long> count(List<Long> numbers) {
        return numbers.stream().collect(groupingBy(Function.identity(), HashMap::new, counting()));
    }
}
