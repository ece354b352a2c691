package dev.warren.handler;

import java.util.List;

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

    @Override
    default Outcome handle(InboundMessage job) throws Exception {
        return handleAll(List.of(job)).get(0);
    }

    @Override
    default boolean groupCommit() {
        return true;
    }
}
