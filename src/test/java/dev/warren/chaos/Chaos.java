package dev.warren.chaos;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The main class of {@code ./warren chaos}, which has checked the numbers and stops the services however this ends. */
public final class Chaos {
    private Chaos() {}

    /** Takes the directory for the services, seed, messages, faults and nodes, and then any kinds of fault to keep to. */
    public static void main(String[] arguments) {
        long seed = Long.parseLong(arguments[1]);
        int messages = Integer.parseInt(arguments[2]);
        int faults = Integer.parseInt(arguments[3]);
        int nodes = Integer.parseInt(arguments[4]);
        List<Fault.Kind> named = Stream.of(arguments).skip(5).map(Chaos::kind).toList();
        List<Fault> plan = Fault.plan(seed, faults, named.isEmpty() ? List.of(Fault.Kind.values()) : named);

        Duration limit = Duration.ofMinutes(10L + faults + messages / 10_000);
        String late = "Seed " + seed + " has not ended after " + limit.toMinutes() + " minutes.";
        Thread main = Thread.currentThread();
        // The interrupt cuts the run short, and it still reports its audit.
        after(limit, () -> {
            System.err.println("\n" + late);
            main.interrupt();
        });
        after(limit.plusMinutes(1), () -> exit(1, "FAILED: " + late));
        try {
            Report report = Run.perform(seed, messages, plan, nodes, Path.of(arguments[0]), System.out);
            report.print(System.out);
            System.exit(report.passed() ? 0 : 1);
        } catch (Exception | AssertionError e) {
            exit(1, "FAILED: seed " + seed + " could not be run. " + e);
        }
    }

    private static void after(Duration delay, Runnable action) {
        CompletableFuture.delayedExecutor(delay.toSeconds(), TimeUnit.SECONDS).execute(action);
    }

    private static Fault.Kind kind(String name) {
        List<Fault.Kind> kinds = List.of(Fault.Kind.values());
        List<Fault.Kind> found = kinds.stream()
                .filter(kind -> kind.toString().equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty()) {
            exit(2, "warren: there is no fault '" + name + "'. There are " + kinds + ".");
        }
        return found.get(0);
    }

    private static void exit(int status, String why) {
        System.err.println(why);
        System.exit(status);
    }
}
