package dev.warren.consumer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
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
    private final Map<String, List<ReceivedMessage>> waiting = new HashMap<>();
    private final IdentityHashMap<List<ReceivedMessage>, List<String>> keysOfBatch = new IdentityHashMap<>();
    private long waitingBytes;

    BusyKeys(Function<ReceivedMessage, @Nullable String> keyOf) {
        this.keyOf = keyOf;
    }

    boolean isFull() {
        return waitingBytes >= MAX_WAITING_BYTES;
    }

    /** Keeps the message, and returns true, if a running batch has its key. */
    boolean holdIfBusy(ReceivedMessage message) {
        List<ReceivedMessage> behind = waiting.isEmpty() ? null : waiting.get(keyOf.apply(message));
        if (behind != null) {
            behind.add(message);
            waitingBytes += message.envelope().heapBytes();
        }
        return behind != null;
    }

    void acquire(List<ReceivedMessage> batch) {
        for (ReceivedMessage message : batch) {
            String key = keyOf.apply(message);
            if (key != null && waiting.putIfAbsent(key, new ArrayList<>()) == null) {
                keysOfBatch.computeIfAbsent(batch, first -> new ArrayList<>()).add(key);
            }
        }
    }

    /** Returns the messages that waited for this batch, in order within each key. */
    List<ReceivedMessage> release(List<ReceivedMessage> batch) {
        List<ReceivedMessage> released = new ArrayList<>();
        keysOfBatch.getOrDefault(batch, List.of()).forEach(key -> released.addAll(waiting.remove(key)));
        keysOfBatch.remove(batch);
        released.forEach(message -> waitingBytes -= message.envelope().heapBytes());
        return released;
    }

    Stream<ReceivedMessage> firstOfEachKey() {
        return waiting.values().stream().flatMap(behind -> behind.stream().limit(1));
    }
}
