package dev.warren.consumer;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages that a worker has yet to settle, in the groups in which they will get a transaction. */
final class Groups {
    private final Deque<List<Item>> waiting = new ArrayDeque<>();

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void add(List<Item> items) {
        waiting.addLast(items);
    }

    /** The next group, of at most that many. */
    List<Item> take(int most) {
        List<Item> group = waiting.removeFirst();
        int size = 1;
        while (size < Math.min(most, group.size()) && !group.get(0).alone && !group.get(size).alone) {
            size++;
        }
        putBack(group.subList(size, group.size()));
        return group.subList(0, size);
    }

    void putBack(List<Item> group) {
        if (!group.isEmpty()) {
            waiting.addFirst(group);
        }
    }

    /**
     * Puts a group that rolled back in front again, in smaller parts and the same order. What follows the blamed message
     * is halved too, or a group of bad messages would be claimed once for each of them.
     */
    void split(List<Item> group, @Nullable Item blamed) {
        int from = blamed == null ? 0 : group.indexOf(blamed) + 1;
        int middle = (from + group.size()) / 2;
        putBack(group.subList(middle, group.size()));
        putBack(group.subList(from, middle));
        if (blamed != null) {
            putBack(List.of(blamed));
            putBack(group.subList(0, from - 1));
        }
    }

    void halveFirst() {
        if (!waiting.isEmpty()) {
            split(waiting.removeFirst(), null);
        }
    }

    /** Whether the next message has yet to see the handler. */
    boolean needsHandler() {
        return waiting.getFirst().get(0).finding == null;
    }

    /** Keeps only the messages whose attempt has been made and is still to be recorded. */
    void keepAttempted() {
        List<Item> attempted = attempted();
        waiting.clear();
        attempted.forEach(item -> add(List.of(item)));
    }

    void forgetAttempts() {
        attempted().forEach(item -> item.finding = null);
    }

    private List<Item> attempted() {
        return waiting.stream()
                .flatMap(List::stream)
                .filter(item -> item.finding != null && item.finding.attemptsBefore() != Finding.ANY_TIME)
                .toList();
    }
}
