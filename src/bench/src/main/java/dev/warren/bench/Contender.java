package dev.warren.bench;

/** One way to take orders from a queue to the table. Its consumers are held back except while a trial runs them. */
record Contender(String queue, String inbox, Jvm jvm, Switch consumers) {
    interface Switch {
        void turn(boolean on) throws Exception;
    }
}
