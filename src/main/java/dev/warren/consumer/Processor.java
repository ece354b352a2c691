package dev.warren.consumer;

import java.util.List;

/** Settles the batches of a {@link QueueConsumer}. Several workers call it at once. */
interface Processor {
    /**
     * Settles what it can of the batch.
     *
     * @throws DatabaseException if it has settled nothing, and a statement of Warren's own is to blame
     */
    BatchResult process(List<ReceivedMessage> batch, BatchRun run);
}
