package dev.warren.broker;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version of RabbitMQ, and the behaviour that depends on it. */
public record BrokerVersion(int major, int minor) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

    /** A version that cannot be read is taken for a new one. */
    public static BrokerVersion parse(String text) {
        Matcher version = FORM.matcher(text);
        return version.lookingAt()
                ? new BrokerVersion(Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2)))
                : new BrokerVersion(Integer.MAX_VALUE, 0);
    }

    public boolean honoursLazyQueues() {
        return !isAtLeast(3, 12);
    }

    public boolean hasDefaultDeliveryLimit() {
        return major >= 4;
    }

    /**
     * Whether a quorum queue, which cannot be told to ignore priorities, delivers a message with this one out of turn.
     * 4.0 has two levels, and 4.3 has 32 with a default of 4. 0 is let through there, as many clients send it for none.
     */
    boolean reordersQuorumQueue(int priority) {
        return isAtLeast(4, 3) ? priority != 0 && priority != 4 : major >= 4 && priority > 4;
    }

    private boolean isAtLeast(int otherMajor, int otherMinor) {
        return major > otherMajor || (major == otherMajor && minor >= otherMinor);
    }
}
