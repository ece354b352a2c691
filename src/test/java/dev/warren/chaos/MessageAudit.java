package dev.warren.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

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
        NOT_ROLLED_BACK("applied though they failed");

        final String words;

        Breach(String words) {
            this.words = words;
        }
    }

    /**
     * What the database holds, as message numbers with one entry for each row.
     *
     * @param order the ordered queue's effects, and the moments before its dead letters were discarded, oldest first
     */
    record Evidence(
            List<Long> applied, List<Long> dead, List<Long> appliedOnward, List<Long> deadOnward, List<Long> order) {}

    final long accepted;
    final long applied;
    final long dead;
    final long sentOn;
    private final Map<Breach, List<Long>> breaches = new EnumMap<>(Breach.class);

    MessageAudit(Collection<Message> messages, Evidence evidence) {
        Map<Long, Long> effects = count(evidence.applied());
        Map<Long, Long> deaths = count(evidence.dead());
        Map<Long, Long> onwardEffects = count(evidence.appliedOnward());
        Map<Long, Long> onwardDeaths = count(evidence.deadOnward());
        for (Message message : messages) {
            long number = message.number();
            long effect = effects.getOrDefault(number, 0L);
            long death = deaths.getOrDefault(number, 0L);
            long onward = onwardEffects.getOrDefault(number, 0L) + onwardDeaths.getOrDefault(number, 0L);
            long onwardDue = effect > 0 && message.queue().equals(Message.OUTBOX) ? 1 : 0;
            note(Breach.LOST, number, effect + death == 0 || onward < onwardDue);
            note(Breach.DOUBLED, number, effect + death > 1 || onward > 1);
            note(Breach.NOT_ROLLED_BACK, number, (effect > 0 && message.meantToDie()) || (onward > 0 && effect == 0));
        }
        Map<Long, Message> byNumber = messages.stream().collect(toMap(Message::number, Function.identity()));
        for (long number : evidence.dead()) {
            Message message = byNumber.get(number);
            note(Breach.UNINTENDED_DEAD, number, message == null || !message.meantToDie());
        }
        evidence.deadOnward().forEach(number -> note(Breach.UNINTENDED_DEAD, number, true));
        checkOrder(byNumber, evidence.order());
        accepted = messages.size();
        applied = byNumber.keySet().stream().filter(effects::containsKey).count();
        dead = byNumber.keySet().stream().filter(deaths::containsKey).count();
        sentOn = byNumber.keySet().stream().filter(onwardEffects::containsKey).count();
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
                .filter(messages::containsKey)
                .forEachOrdered(number -> note(
                        Breach.OUT_OF_ORDER,
                        number,
                        highest.merge(messages.get(number).key(), number, Math::max) > number));
    }

    private void note(Breach breach, long number, boolean happened) {
        if (happened) {
            breaches.computeIfAbsent(breach, first -> new ArrayList<>()).add(number);
        }
    }

    private static Map<Long, Long> count(List<Long> numbers) {
        return numbers.stream().collect(groupingBy(Function.identity(), counting()));
    }
}
