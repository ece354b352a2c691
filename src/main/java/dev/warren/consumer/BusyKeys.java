package dev.warren.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each key of an ordered queue in one running batch. Its later messages wait here, so that other keys can go on. */
final class BusyKeys {
    /** The heap budget does not cover a pack's members once they have been made. */
    private static final long MAX_WAITING_BYTES = 4 << 20;

    private final Function<ReceivedMessage, @Nullable String> keyOf;
    private final IdentityHashMap<List<ReceivedMessage>, List<String>> keysOfBatch = new IdentityHashMap<>();

    /** For each key of a running batch, the messages that wait for it. */
    private final Map<String, Deque<ReceivedMessage>> busy = new HashMap<>();

    /** The same for keys that are free again. None of these is empty. */
    private final Map<String, Deque<ReceivedMessage>> freed = new LinkedHashMap<>();

    private long waitingBytes;

    BusyKeys(Function<ReceivedMessage, @Nullable String> keyOf) {
        this.keyOf = keyOf;
    }

    boolean isFull() {
        return waitingBytes >= MAX_WAITING_BYTES;
    }

    /** Keeps the message, and returns true, if a running batch has its key. Call it only while nothing is freed. */
    boolean holdIfBusy(ReceivedMessage message) {
        Deque<ReceivedMessage> behind = busy.isEmpty() ? null : busy.get(keyOf.apply(message));
        if (behind != null) {
            behind.add(message);
            waitingBytes += message.envelope().heapBytes();
        }
        return behind != null;
    }

    boolean hasFreed() {
        return !freed.isEmpty();
    }

    ReceivedMessage firstFreed() {
        return freed.values().iterator().next().getFirst();
    }

    ReceivedMessage removeFirstFreed() {
        Iterator<Deque<ReceivedMessage>> keys = freed.values().iterator();
        Deque<ReceivedMessage> behind = keys.next();
        ReceivedMessage first = behind.removeFirst();
        if (behind.isEmpty()) {
            keys.remove();
        }
        waitingBytes -= first.envelope().heapBytes();
        return first;
    }

    void acquire(List<ReceivedMessage> batch) {
        for (ReceivedMessage message : batch) {
            String key = keyOf.apply(message);
            if (key != null && !busy.containsKey(key)) {
                busy.put(key, requireNonNullElseGet(freed.remove(key), ArrayDeque::new));
                keysOfBatch.computeIfAbsent(batch, first -> new ArrayList<>()).add(key);
            }
        }
    }

    void release(List<ReceivedMessage> batch) {
        for (String key : requireNonNullElse(keysOfBatch.remove(batch), List.<String>of())) {
            Deque<ReceivedMessage> behind = requireNonNull(busy.remove(key));
            if (!behind.isEmpty()) {
                freed.put(key, behind);
            }
        }
    }

    Stream<ReceivedMessage> firstOfEachKey() {
        return Stream.concat(busy.values().stream(), freed.values().stream())
                .flatMap(behind -> behind.stream().limit(1));
    }
}
