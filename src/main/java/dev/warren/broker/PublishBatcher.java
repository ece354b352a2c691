package dev.warren.broker;

import dev.warren.PublishStatus;
import dev.warren.message.Envelope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Batches single messages that many callers send to one destination at once, since several on one channel cost the
 * broker much less than one on each. The first caller of a batch sends it, and each gets its own message's confirm.
 */
final class PublishBatcher {
    /** With fewer batches in flight to its destination, a message is sent at once. */
    static final int MAX_IN_FLIGHT = 2;

    private static final Confirm UNKNOWN =
            new Confirm(PublishStatus.UNCONFIRMED, "The wait for the broker's confirm was interrupted.");

    private record Destination(String exchange, String routingKey) {}

    private static final class DestinationState {
        int inFlight;

        @Nullable
        PendingBatch open;

        void dispatch(PendingBatch batch) {
            open = null;
            inFlight++;
            batch.dispatched.countDown();
        }
    }

    private static final class PendingBatch {
        final List<Envelope> messages = new ArrayList<>();
        final CountDownLatch dispatched = new CountDownLatch(1);
        final CompletableFuture<List<Confirm>> confirms = new CompletableFuture<>();
    }

    private final Map<Destination, DestinationState> destinations = new HashMap<>();
    private final Duration maxWait;

    PublishBatcher(Duration maxWait) {
        this.maxWait = maxWait;
    }

    /** {@code sender} returns one confirm for each message. Only that of the batch's first caller is used. */
    Confirm send(Envelope message, Function<List<Envelope>, List<Confirm>> sender) {
        Destination destination = new Destination(message.exchange(), message.routingKey());
        DestinationState state;
        PendingBatch batch;
        int index;
        synchronized (this) {
            state = destinations.computeIfAbsent(destination, first -> new DestinationState());
            batch = state.open == null ? new PendingBatch() : state.open;
            state.open = batch;
            index = batch.messages.size();
            batch.messages.add(message);
            if (state.inFlight < MAX_IN_FLIGHT) {
                state.dispatch(batch);
            }
        }
        return index == 0 ? sendBatch(destination, state, batch, sender) : awaitConfirm(batch, index);
    }

    private Confirm sendBatch(
            Destination destination,
            DestinationState state,
            PendingBatch batch,
            Function<List<Envelope>, List<Confirm>> sender) {
        awaitDispatch(state, batch);
        List<Confirm> confirms = Collections.nCopies(batch.messages.size(), UNKNOWN);
        try {
            confirms = sender.apply(batch.messages);
            return confirms.get(0);
        } finally {
            finished(destination, state);
            batch.confirms.complete(confirms);
        }
    }

    private void awaitDispatch(DestinationState state, PendingBatch batch) {
        try {
            if (batch.dispatched.await(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            if (batch.dispatched.getCount() > 0) {
                state.dispatch(batch);
            }
        }
    }

    private synchronized void finished(Destination destination, DestinationState state) {
        state.inFlight--;
        if (state.open != null && state.inFlight < MAX_IN_FLIGHT) {
            state.dispatch(state.open);
        } else if (state.inFlight == 0) {
            destinations.remove(destination);
        }
    }

    private static Confirm awaitConfirm(PendingBatch batch, int index) {
        try {
            return batch.confirms.get().get(index);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return UNKNOWN;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A batch always has confirms", e);
        }
    }
}
