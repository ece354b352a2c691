package dev.warren.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.chaos.ChaosEnvironment.Instance;
import dev.warren.chaos.Trend.Tolerance;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets the messages go at a steady rate, and samples whatever must not grow meanwhile. */
final class Soak {
    /** Messages a second. */
    static final int RATE = 100;

    static final String RETENTION = "30s";

    /** With their indexes: the audit log is kept for good, and bulk jobs and the charts' samples for a day. */
    private static final Pattern KEPT_LONGER = Pattern.compile("audit.*|queue_sample.*|job(_pkey|_count.*)?");

    private final ChaosEnvironment environment;
    private final Traffic traffic;
    private final Ledger ledger;
    private final PrintStream out;
    private final Map<String, Trend> trends = new TreeMap<>();

    Soak(ChaosEnvironment environment, Traffic traffic, Ledger ledger, PrintStream out) {
        this.environment = environment;
        this.traffic = traffic;
        this.ledger = ledger;
        this.out = out;
    }

    List<Trend> perform(Plan plan) throws Exception {
        // Two a minute, and a whole number in each quarter.
        long samples = 4 * Math.max(2, plan.soak().toMinutes() / 2);
        Duration interval = plan.soak().dividedBy(samples);
        long start = System.nanoTime();
        long handledBefore = ledger.handled();
        traffic.release(0, plan.messages(), plan.soak());
        for (int i = 1; i <= samples; i++) {
            TimeUnit.NANOSECONDS.sleep(start + i * interval.toNanos() - System.nanoTime());
            long handled = ledger.handled();
            add("Messages stored a second", Tolerance.RATE, (handled - handledBefore) * 1000.0 / interval.toMillis());
            handledBefore = handled;
            traffic.check();
            sample();
            traffic.collectReplies();
            out.printf("Sample %d of %d, after %d messages%n", i, samples, traffic.produced());
        }
        return List.copyOf(trends.values());
    }

    private void sample() throws IOException {
        for (Instance instance : environment.instances) {
            // A histogram begins with a full collection.
            long heap = diagnose(instance, "GC.class_histogram", "Total +\\d+ +(\\d+)");
            add("Heap of " + instance.name() + " after collection, MiB", Tolerance.HEAP, heap / 1048576.0);
            add("Threads of " + instance.name(), Tolerance.COUNT, (double)
                    diagnose(instance, "PerfCounter.print", "java.threads.live=(\\d+)"));
        }
        add(
                "Channels",
                Tolerance.COUNT,
                environment
                        .cluster
                        .broker()
                        .manage("GET", "channels?columns=name", null)
                        .asJsonArray()
                        .size());
        ledger.sizes()
                .forEach((name, bytes) -> add(
                        "warren." + name + ", KiB",
                        KEPT_LONGER.matcher(name).matches() ? Tolerance.UNCHECKED : Tolerance.SIZE,
                        bytes / 1024.0));
    }

    private void add(String name, Tolerance tolerance, double value) {
        trends.computeIfAbsent(name, first -> new Trend(name, tolerance, new ArrayList<>()))
                .samples()
                .add(value);
    }

    private static long diagnose(Instance instance, String command, String figure) throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process process = new ProcessBuilder(
                        jcmd.toString(), Long.toString(instance.server().pid()), command)
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        Matcher found = Pattern.compile(figure).matcher(printed);
        if (!found.find()) {
            throw new IllegalStateException("jcmd " + command + " answered: " + printed);
        }
        return Long.parseLong(found.group(1));
    }
}
