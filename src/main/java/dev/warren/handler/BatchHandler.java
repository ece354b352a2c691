package dev.warren.handler;

import java.util.List;
import java.util.function.UnaryOperator;

/** A handler that does a whole group faster than it does its messages one by one. */
public interface BatchHandler extends Handler {
    /**
     * Handles the jobs, with the effect of running them in order.
     *
     * <p>A job that does not come out as handled has left nothing behind and the transaction is still usable, so the
     * others can commit. After an exception the group is rolled back and split.
     *
     * @return one outcome for each job
     */
    List<Outcome> handleAll(List<InboundMessage> jobs) throws Exception;

    /** A handler that has replies passes each outcome through {@code encodeReply} before the next message runs. */
    default List<Outcome> handleAll(List<InboundMessage> jobs, UnaryOperator<Outcome> encodeReply) throws Exception {
        return handleAll(jobs);
    }

    @Override
    default Outcome handle(InboundMessage job) throws Exception {
        return handleAll(List.of(job)).get(0);
    }

    @Override
    default boolean groupCommit() {
        return true;
    }
}
