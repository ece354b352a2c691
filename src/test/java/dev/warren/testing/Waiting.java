package dev.warren.testing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits on conditions. The limit is generous because it only matters when a test fails. */
public final class Waiting {
    private Waiting() {}

    public static ConditionFactory patiently() {
        return Awaitility.await()
                .pollInSameThread()
                // JSON-P's answer to a figure that is still null, because no instance has reported it yet.
                .ignoreException(ClassCastException.class)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(Long.getLong("warren.test.patience", 90)));
    }

    public static void until(Callable<Boolean> condition) {
        patiently().until(condition);
    }

    public static void eventually(ThrowingRunnable assertions) {
        patiently().untilAsserted(assertions);
    }

    public static String setting(String name) {
        return requireNonNull(System.getenv(name), name + " is not set: run the tests with ./warren test");
    }
}
