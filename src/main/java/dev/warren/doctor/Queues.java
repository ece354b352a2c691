package dev.warren.doctor;

import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a queue's settings, each of which can come from an argument or from a policy. */
final class Queues {
    static final String POLICY = "effective_policy_definition";

    private Queues() {}

    static boolean isClassic(Item queue) {
        return queue.text("type").equals("classic");
    }

    static boolean isStream(Item queue) {
        return queue.text("type").equals("stream");
    }

    static boolean sets(Item queue, String key) {
        return queue.has(argument(key)) || queue.has(policy(key));
    }

    /** The argument, or else the policy's value, or else "". */
    static String text(Item queue, String key) {
        return queue.text(queue.has(argument(key)) ? argument(key) : policy(key));
    }

    /** The values of the argument and of the policy, as far as they are set. */
    static LongStream numbers(Item queue, String key) {
        return Stream.of(argument(key), policy(key)).filter(queue::has).mapToLong(queue::count);
    }

    static boolean hasLengthLimit(Item queue) {
        return sets(queue, "max-length") || sets(queue, "max-length-bytes");
    }

    private static String argument(String key) {
        return "arguments.x-" + key;
    }

    private static String policy(String key) {
        return POLICY + "." + key;
    }
}
