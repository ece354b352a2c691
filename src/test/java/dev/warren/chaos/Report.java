package dev.warren.chaos;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A run's result.
 *
 * @param repeats how often a producer had to send again, by cause
 * @param cutShort why the run did not reach its end; null if it did
 */
record Report(
        long seed,
        MessageAudit audit,
        List<Recovery> recoveries,
        Map<String, Long> repeats,
        List<Object> strayAttempts,
        Duration took,
        String cutShort) {

    record Recovery(Fault.Kind kind, FaultInjector.Blow blow, Duration lasted, Duration took) {
        private static final String COLUMNS = "%-11s %8s %10s %9s %9s";
        static final String HEADING = "%-27s".formatted("        fault")
                + COLUMNS.formatted("target", "lasted", "fail-over", "recovery", "accepted");

        String columns(long accepted) {
            return COLUMNS.formatted(blow.target(), seconds(lasted), seconds(blow.failOver()), seconds(took), accepted);
        }
    }

    boolean passed() {
        return cutShort == null && audit.isClean();
    }

    void print(PrintStream out) {
        printRecoveries(out);
        out.printf("%nSent again after: %s%n", repeats.isEmpty() ? "nothing" : repeats);
        out.printf("Attempts that faults cost: %s%n", strayAttempts.isEmpty() ? "none" : strayAttempts);
        out.printf("%n%9d accepted%n", audit.accepted);
        out.printf(
                "%9d applied, and %d of them sent on through the outbox and applied there%n",
                audit.applied, audit.sentOn);
        out.printf("%9d dead%n", audit.dead);
        for (MessageAudit.Breach breach : MessageAudit.Breach.values()) {
            List<Long> numbers = audit.of(breach);
            String examples =
                    numbers.stream().sorted().limit(10).map(String::valueOf).collect(joining(", "));
            out.printf("%9d %s%s%n", numbers.size(), breach.words, numbers.isEmpty() ? "" : ", such as " + examples);
        }
        if (cutShort != null) {
            out.printf("%nThe run was cut short, so what counts as lost may only be stuck. %s%n", cutShort);
        }
        out.printf(
                "%n%s: seed %d, %d faults in %s.%n",
                passed() ? "PASSED" : "FAILED", seed, recoveries.size(), seconds(took));
    }

    private void printRecoveries(PrintStream out) {
        String columns = "%-19s %5s %9s %9s%n";
        out.printf(
                "%nRecovery: from a fault's end until new messages have taken effect in every queue, behind any backlog.%n");
        out.printf(columns, "fault", "times", "median", "longest");
        recoveries.stream()
                .sorted(java.util.Comparator.comparing(Recovery::took))
                .collect(groupingBy(Recovery::kind, TreeMap::new, mapping(Recovery::took, toList())))
                .forEach((kind, times) -> out.printf(
                        columns,
                        kind,
                        times.size(),
                        seconds(times.get(times.size() / 2)),
                        seconds(times.get(times.size() - 1))));
    }

    private static String seconds(Duration time) {
        return time == null ? "" : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }
}
