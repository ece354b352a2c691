package dev.warren.consumer;

import dev.warren.broker.UnackedDelivery;
import dev.warren.config.QueueSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one {@link QueueConsumer} does, and within which limits.
 *
 * @param wanted false while the queue is paused, or is another instance's to consume
 * @param opener returns a delivery's messages, without blocking
 * @param keyOf returns what a message shares with those that must not run beside it, or null
 * @param probe after a wait: the cause, if there is still no point in trying a message
 * @param maxTrials how many messages may be tried between two waits
 */
record ConsumerSpec(
        QueueSettings queue,
        BooleanSupplier wanted,
        Function<UnackedDelivery, List<ReceivedMessage>> opener,
        Function<ReceivedMessage, @Nullable String> keyOf,
        Processor processor,
        Supplier<Optional<String>> probe,
        int workers,
        int prefetch,
        int maxBatch,
        int maxTrials) {

    /** More than one message can cause, which is two per attempt: one in a group and one alone. */
    int maxAbandonedThreads() {
        return Math.max(10, 2 * (queue.retry().size() + 1) + 1);
    }
}
