package dev.warren.consumer;

import dev.warren.broker.UnackedDelivery;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The messages that a queue has received and no worker has taken, and the size of the batches that they leave in. */
final class PendingMessages {
    /** A running batch takes several times this, as text, values and statements. More would save few round trips. */
    private static final long MAX_BATCH_BYTES = 1 << 20;

    /** A copy's row is read too, with up to 64 KiB of headers that the copy may lack. */
    private static final int MAX_COPIES = 64;

    private static final int FIRST_BATCH_SIZE = 16;
    private static final Duration SLOW_BATCH = Duration.ofSeconds(1);

    /** After a batch of this size more are surely on their way, and a fuller batch saves round trips and a flush. */
    private static final int STREAMING_FROM = 50;

    static final long MAX_GATHERING = Duration.ofMillis(15).toNanos();
    private static final long MAX_GATHERING_WHILE_SATURATED =
            Duration.ofMillis(100).toNanos();

    /** A pack stays one list, whose members are made as they are taken. */
    private final Deque<List<ReceivedMessage>> lists = new ArrayDeque<>();

    private final BusyKeys busyKeys;
    private final int maxBatchSize;
    private int gatherUpTo;
    private int takenFromFirst;
    private int size;
    private int batchSize;
    private int lastTaken;

    PendingMessages(int maxBatchSize, int prefetch, Function<ReceivedMessage, @Nullable String> keyOf) {
        this.busyKeys = new BusyKeys(keyOf);
        this.maxBatchSize = maxBatchSize;
        this.batchSize = Math.min(FIRST_BATCH_SIZE, maxBatchSize);
        setPrefetch(prefetch);
    }

    /** A worker waits for at most half of its prefetch, since the broker may send no more before an ack. */
    void setPrefetch(int perWorker) {
        gatherUpTo = perWorker / 2;
    }

    /** Apart from messages that wait for the key of a running batch. */
    boolean isEmpty() {
        return size == 0 && !busyKeys.hasFreed();
    }

    /** Whether {@link #take} may find a message. */
    boolean hasNext() {
        return busyKeys.hasFreed() || (size > 0 && !busyKeys.isFull());
    }

    /** The messages of one delivery. */
    void add(List<ReceivedMessage> messages) {
        lists.addLast(messages);
        size += messages.size();
    }

    /** Messages that come before all others. */
    void addFirst(List<ReceivedMessage> messages) {
        dropTaken();
        lists.addFirst(messages);
        size += messages.size();
    }

    /** Takes back what a worker could not settle, apart from what the broker will deliver again. */
    void putBack(List<ReceivedMessage> messages, boolean inFront) {
        if (!messages.isEmpty()) {
            moveFreedToFront();
        }
        for (int i = 0; i < messages.size(); i++) {
            ReceivedMessage message = messages.get(inFront ? messages.size() - 1 - i : i);
            if (message.isWanted()) {
                if (inFront) {
                    addFirst(List.of(message));
                } else {
                    add(List.of(message));
                }
            }
        }
    }

    /** Whether waiting could not make the next batch much larger. */
    boolean hasFullBatch() {
        return busyKeys.hasFreed() || size >= Math.min(batchSize, gatherUpTo);
    }

    /**
     * Whether a worker should go on waiting for a fuller batch, which it does only under load.
     *
     * @param saturated whether so many groups are running that one more would only slow them down
     */
    boolean isWorthGathering(long waitedNanos, boolean saturated) {
        return !hasFullBatch()
                && ((lastTaken >= STREAMING_FROM && waitedNanos < MAX_GATHERING)
                        || (saturated && lastTaken > 1 && waitedNanos < MAX_GATHERING_WHILE_SATURATED));
    }

    /** The next messages whose keys are free, as many as their limits and the heap allow, and at most {@code max}. */
    List<ReceivedMessage> take(int max) {
        List<ReceivedMessage> batch = new ArrayList<>();
        int limit = Math.min(max, batchSize);
        long bytes = 0;
        int copies = 0;
        while (hasNext() && batch.size() < limit && bytes < MAX_BATCH_BYTES && copies < MAX_COPIES) {
            boolean freed = busyKeys.hasFreed();
            ReceivedMessage next = freed ? busyKeys.firstFreed() : first();
            if (freed ? next.isWanted() : !busyKeys.holdIfBusy(next)) {
                limit = Math.min(limit, next.maxBatch());
                if (batch.size() >= limit) {
                    break;
                }
                batch.add(next);
                bytes += next.envelope().heapBytes() + next.envelope().expandedBytes();
                copies += next.mark() == null ? 0 : 1;
            }
            if (freed) {
                busyKeys.removeFirstFreed();
            } else {
                removeFirst();
            }
        }
        busyKeys.acquire(batch);
        lastTaken = batch.size();
        return batch;
    }

    /** Frees the keys of a batch that has ended. Call it before putting back what that batch left, which goes first. */
    void release(List<ReceivedMessage> batch) {
        busyKeys.release(batch);
    }

    /** Batches grow while they are quick, so that a slow handler is not given more than its timeout allows. */
    void handled(int messages, Duration took) {
        batchSize = took.compareTo(SLOW_BATCH) > 0 ? Math.max(1, messages / 2) : Math.min(maxBatchSize, 2 * batchSize);
    }

    /** By {@link System#nanoTime}, or {@code now} if there is none. */
    long oldestReceivedAt(long now) {
        return oldest().map(message -> message.delivery().receivedAt()).orElse(now);
    }

    /** The delivery of the oldest message, if that is a pack of which some members have been taken. */
    @Nullable
    UnackedDelivery startedPack() {
        return oldest().filter(message -> message.member() > 1)
                .map(ReceivedMessage::delivery)
                .orElse(null);
    }

    boolean hasUnrecordedAttempt() {
        dropTaken();
        return lists.stream().anyMatch(list -> list.get(0).hasUnrecordedAttempt());
    }

    /** For a database outage, which may be what these handlers failed of. */
    void forgetRolledBackOutcomes() {
        if (hasUnrecordedAttempt()) {
            for (int left = lists.size(); left > 0; left--) {
                List<ReceivedMessage> list = lists.removeFirst();
                lists.addLast(list.size() == 1 ? List.of(list.get(0).forgettingRolledBackOutcome()) : list);
            }
            dropReturned();
        }
    }

    /** Forgets what the broker will deliver again, but no attempt that has been made and is still to be recorded. */
    void dropReturned() {
        moveFreedToFront();
        dropTaken();
        lists.removeIf(list -> !list.get(0).isWanted());
        size = lists.stream().mapToInt(List::size).sum();
    }

    private ReceivedMessage first() {
        return lists.getFirst().get(takenFromFirst);
    }

    private void removeFirst() {
        size--;
        if (++takenFromFirst == lists.getFirst().size()) {
            lists.removeFirst();
            takenFromFirst = 0;
        }
    }

    private Optional<ReceivedMessage> oldest() {
        return Stream.concat(size == 0 ? Stream.empty() : Stream.of(first()), busyKeys.firstOfEachKey())
                .min(Comparator.comparingLong(message -> message.delivery().receivedAt()));
    }

    private void moveFreedToFront() {
        List<ReceivedMessage> freed = new ArrayList<>();
        while (busyKeys.hasFreed()) {
            freed.add(busyKeys.removeFirstFreed());
        }
        putBack(freed, true);
    }

    private void dropTaken() {
        if (takenFromFirst > 0) {
            List<ReceivedMessage> first = lists.removeFirst();
            lists.addFirst(first.subList(takenFromFirst, first.size()));
            takenFromFirst = 0;
        }
    }
}
