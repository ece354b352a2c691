package dev.warren.handler;

import java.util.List;
import java.util.function.UnaryOperator;

/** A handler that does a whole group faster than it does its messages one by one. */
public interface BatchHandler extends Handler {
    /**
     * Handles the messages, with the effect of running them in order.
     *
     * <p>A message that does not come out as handled has left nothing behind and the transaction is still usable, so the
     * others can commit. After an exception the group is rolled back and split.
     *
     * @param encodeReply a handler that has replies passes each outcome through it before the next message runs
     * @return one outcome for each message
     */
    List<Outcome> handleAll(List<InboundMessage> messages, UnaryOperator<Outcome> encodeReply) throws Exception;

    @Override
    default Outcome handle(InboundMessage message) throws Exception {
        return handleAll(List.of(message), UnaryOperator.identity()).get(0);
    }

    @Override
    default boolean groupCommit() {
        return true;
    }
}
