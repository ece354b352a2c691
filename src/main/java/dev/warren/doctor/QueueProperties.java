package dev.warren.doctor;

import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a queue's settings, each of which can come from an argument or from a policy. */
final class QueueProperties {
    static final String POLICY = "effective_policy_definition";

    private QueueProperties() {}

    static boolean isClassic(ApiObject queue) {
        return queue.text("type").equals("classic");
    }

    static boolean isStream(ApiObject queue) {
        return queue.text("type").equals("stream");
    }

    static boolean sets(ApiObject queue, String key) {
        return queue.has(argument(key)) || queue.has(policy(key));
    }

    /** The argument, or else the policy's value, or else "". */
    static String text(ApiObject queue, String key) {
        return queue.text(queue.has(argument(key)) ? argument(key) : policy(key));
    }

    /** The values of the argument and of the policy, as far as they are set. */
    static LongStream numbers(ApiObject queue, String key) {
        return Stream.of(argument(key), policy(key)).filter(queue::has).mapToLong(queue::count);
    }

    static boolean hasLengthLimit(ApiObject queue) {
        return sets(queue, "max-length") || sets(queue, "max-length-bytes");
    }

    private static String argument(String key) {
        return "arguments.x-" + key;
    }

    private static String policy(String key) {
        return POLICY + "." + key;
    }
}
