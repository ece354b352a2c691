package dev.warren.bench;

import java.util.List;

/**
 * A running product and the queues of one trial. Its consumers are stopped except while the trial runs them.
 *
 * @param queues the trial's queue, and then its copies
 * @param inbox an SQL source of the ids that it has claimed
 */
record Contender(Product product, List<String> queues, String inbox, Jvm jvm, Switch consumers) {
    /** Returns when the consumers have been started or stopped. */
    interface Switch {
        void turn(boolean on) throws Exception;
    }

    String queueFor(int number) {
        return queues.get(number % queues.size());
    }
}
