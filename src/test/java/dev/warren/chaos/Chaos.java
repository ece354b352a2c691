package dev.warren.chaos;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The main class of {@code ./warren chaos}, which has checked the numbers and stops the services however this ends. */
public final class Chaos {
    /** Broken connections are the point of the run. A logger keeps its level only while something refers to it. */
    private static final List<Logger> SILENCED =
            List.of(Logger.getLogger("org.subethamail"), Logger.getLogger("com.rabbitmq.client"));

    private Chaos() {}

    /**
     * Takes the directory for the services, seed, messages, faults, nodes, the minutes of a soak or 0, the path of
     * libfaketime or nothing, and then any kinds of fault to keep to.
     */
    public static void main(String[] arguments) {
        SILENCED.forEach(logger -> logger.setLevel(Level.OFF));
        Path directory = Path.of(arguments[0]);
        long seed = Long.parseLong(arguments[1]);
        Duration soak = Duration.ofMinutes(Long.parseLong(arguments[5]));
        Plan plan = soak.isZero()
                ? withFaults(directory, seed, arguments)
                : new Plan(seed, (int) soak.toSeconds() * Soak.RATE, 1, List.of(), soak, "");

        Duration limit = soak.plusMinutes(10L + plan.faults().size() + plan.messages() / 10_000);
        String late = "Seed " + seed + " has not ended after " + limit.toMinutes() + " minutes.";
        Thread main = Thread.currentThread();
        // The interrupt cuts the run short, and it still reports its audit.
        after(limit, () -> {
            System.err.println("\n" + late);
            main.interrupt();
        });
        after(limit.plusMinutes(1), () -> exit(1, "FAILED: " + late));
        try {
            Report report = Run.perform(plan, directory, System.out);
            report.print(System.out);
            System.exit(report.passed() ? 0 : 1);
        } catch (Exception | AssertionError e) {
            exit(1, "FAILED: seed " + seed + " could not be run. " + e);
        }
    }

    private static Plan withFaults(Path directory, long seed, String[] arguments) {
        int nodes = Integer.parseInt(arguments[4]);
        String faketime = arguments[6];
        List<Fault.Kind> named = Stream.of(arguments).skip(7).map(Chaos::kind).toList();
        List<Fault.Kind> kinds = new ArrayList<>(named.isEmpty() ? List.of(Fault.Kind.values()) : named);
        if (faketime.isEmpty()) {
            System.out.println("Left out: clocks that differ, which need libfaketime.");
        }
        if (nodes == 1 && kinds.removeAll(List.of(Fault.Kind.CUT_PARTITION, Fault.Kind.SILENT_PARTITION))) {
            System.out.println("Left out: partitions, which need three nodes.");
        }
        if (kinds.contains(Fault.Kind.FULL_DISK)) {
            try {
                new SmallDisk(directory.resolve("trial-disk"), 4096).close();
            } catch (IOException e) {
                kinds.removeAll(List.of(Fault.Kind.FULL_DISK));
                System.out.println("Left out: full-disk, which needs a mount namespace of Linux. " + e.getMessage());
            }
        }
        if (kinds.isEmpty()) {
            exit(2, "warren: none of those faults is possible here.");
        }
        List<List<Fault>> rounds = Fault.plan(seed, Integer.parseInt(arguments[3]), kinds);
        return new Plan(seed, Integer.parseInt(arguments[2]), nodes, rounds, Duration.ZERO, faketime);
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
