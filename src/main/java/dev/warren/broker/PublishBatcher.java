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
 * Gathers single messages that many callers send to one place at once, as the broker takes several on one channel for
 * much less than one on each. The first caller of a convoy sends it, and each gets the answer to its own message.
 */
final class PublishBatcher {
    /** With fewer under way to its place, a message leaves at once. */
    static final int UNDER_WAY = 2;

    private static final Confirm UNKNOWN =
            new Confirm(PublishStatus.UNCONFIRMED, "The wait for the broker's confirm was interrupted.");

    private record Route(String exchange, String routingKey) {}

    private static final class Traffic {
        int underWay;

        @Nullable
        Convoy gathering;

        void dispatch(Convoy convoy) {
            gathering = null;
            underWay++;
            convoy.dispatched.countDown();
        }
    }

    private static final class Convoy {
        final List<Envelope> messages = new ArrayList<>();
        final CountDownLatch dispatched = new CountDownLatch(1);
        final CompletableFuture<List<Confirm>> answers = new CompletableFuture<>();
    }

    private final Map<Route, Traffic> routes = new HashMap<>();
    private final Duration longestGathering;

    PublishBatcher(Duration longestGathering) {
        this.longestGathering = longestGathering;
    }

    /** {@code sender} gives one answer for each message. Only that of the convoy's first caller is used. */
    Confirm send(Envelope message, Function<List<Envelope>, List<Confirm>> sender) {
        Route route = new Route(message.exchange(), message.routingKey());
        Traffic traffic;
        Convoy convoy;
        int place;
        synchronized (this) {
            traffic = routes.computeIfAbsent(route, first -> new Traffic());
            convoy = traffic.gathering == null ? new Convoy() : traffic.gathering;
            traffic.gathering = convoy;
            place = convoy.messages.size();
            convoy.messages.add(message);
            if (traffic.underWay < UNDER_WAY) {
                traffic.dispatch(convoy);
            }
        }
        return place == 0 ? lead(route, traffic, convoy, sender) : follow(convoy, place);
    }

    private Confirm lead(Route route, Traffic traffic, Convoy convoy, Function<List<Envelope>, List<Confirm>> sender) {
        gather(traffic, convoy);
        List<Confirm> answers = Collections.nCopies(convoy.messages.size(), UNKNOWN);
        try {
            answers = sender.apply(convoy.messages);
            return answers.get(0);
        } finally {
            arrived(route, traffic);
            convoy.answers.complete(answers);
        }
    }

    private void gather(Traffic traffic, Convoy convoy) {
        try {
            if (convoy.dispatched.await(longestGathering.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            if (convoy.dispatched.getCount() > 0) {
                traffic.dispatch(convoy);
            }
        }
    }

    private synchronized void arrived(Route route, Traffic traffic) {
        traffic.underWay--;
        if (traffic.gathering != null && traffic.underWay < UNDER_WAY) {
            traffic.dispatch(traffic.gathering);
        } else if (traffic.underWay == 0) {
            routes.remove(route);
        }
    }

    private static Confirm follow(Convoy convoy, int place) {
        try {
            return convoy.answers.get().get(place);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return UNKNOWN;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A convoy always has answers", e);
        }
    }
}
