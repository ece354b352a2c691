package dev.warren.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.warren.chaos.FaultInjector.Injected;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A run's result.
 *
 * @param trends those of a soak
 * @param repeats how often a producer had to send again, by cause
 * @param cutShort why the run did not reach its end; null if it did
 */
record Report(
        long seed,
        MessageAudit audit,
        List<Round> rounds,
        List<Trend> trends,
        Map<String, Long> repeats,
        List<Object> strayAttempts,
        Duration took,
        String cutShort) {
    static final Duration RECOVERY_LIMIT = Duration.ofSeconds(15);

    record Round(List<Injected> faults, Duration recovery) {}

    boolean passed() {
        return cutShort == null
                && audit.isClean()
                && slowRecoveries() == 0
                && trends.stream().allMatch(Trend::isFlat);
    }

    void print(PrintStream out) {
        if (!trends.isEmpty()) {
            Trend.print(trends, out);
        }
        if (!rounds.isEmpty()) {
            printFaults(out);
        }
        out.printf("%nSent again after: %s%n", repeats.isEmpty() ? "nothing" : repeats);
        out.printf("Attempts that faults cost: %s%n", strayAttempts.isEmpty() ? "none" : strayAttempts);
        out.printf("%n%9d accepted%n", audit.accepted);
        out.printf("%9d applied, and of those%n", audit.applied);
        out.printf("%13d sent on, and applied there%n", audit.sentOn);
        out.printf("%13d timers that ran, and %d that were cancelled%n", audit.timersRun, audit.timersCancelled);
        out.printf("%13d after a bulk replay%n", audit.replayed);
        out.printf("%13d mails and webhooks, with %d repeats%n", audit.received, audit.repeated);
        out.printf("%9d dead%n", audit.dead);
        out.printf("%9d requests answered%n", audit.answered);
        for (MessageAudit.Breach breach : MessageAudit.Breach.values()) {
            List<Long> numbers = audit.of(breach);
            String examples =
                    numbers.stream().sorted().limit(10).map(String::valueOf).collect(joining(", "));
            out.printf("%9d %s%s%n", numbers.size(), breach.words, numbers.isEmpty() ? "" : ", such as " + examples);
        }
        out.printf("%9d recoveries of more than %d s%n", slowRecoveries(), RECOVERY_LIMIT.toSeconds());
        if (cutShort != null) {
            out.printf("%nThe run was cut short, so what counts as lost may only be stuck. %s%n", cutShort);
        }
        out.printf(
                "%n%s: seed %d, %d faults in %s.%n",
                passed() ? "PASSED" : "FAILED", seed, faults().size(), seconds(took));
    }

    private void printFaults(PrintStream out) {
        List<Injected> faults = faults();
        long overlapping = faults.stream()
                .filter(fault -> faults.stream().anyMatch(other -> !other.equals(fault) && other.overlaps(fault)))
                .count();
        out.printf(
                "%n%d faults, of which %d overlapped another: %s%n",
                faults.size(),
                overlapping,
                faults.stream().collect(groupingBy(Injected::kind, TreeMap::new, counting())));
        List<Duration> times = rounds.stream().map(Round::recovery).sorted().toList();
        out.printf(
                "Recovery, over %d rounds: median %s, longest %s%n",
                times.size(), seconds(times.get(times.size() / 2)), seconds(times.get(times.size() - 1)));
    }

    private List<Injected> faults() {
        return rounds.stream().flatMap(round -> round.faults().stream()).toList();
    }

    private long slowRecoveries() {
        return rounds.stream()
                .filter(round -> round.recovery().compareTo(RECOVERY_LIMIT) > 0)
                .count();
    }

    static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }
}
