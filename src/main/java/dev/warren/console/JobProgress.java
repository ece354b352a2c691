package dev.warren.console;

import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.JobTable.BulkJob;
import dev.warren.store.JobTable.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How far a bulk job is. Sent again does not mean fixed, so a replay counts as done only once its results are in. */
record JobProgress(BulkJob job) {
    /** A segment of the progress bar, in percent. */
    record Segment(String tone, String from, String width) {}

    boolean replay() {
        return job.kind() == DeadLetterAction.REPLAY;
    }

    boolean running() {
        return job.state() == JobState.RUNNING;
    }

    String title() {
        return Formats.capital(job.kind().word()) + " of " + Formats.count(job.total(), "dead letter");
    }

    long toGo() {
        return job.total() - job.sent() - job.skipped();
    }

    /** Replayed, and with no result yet. */
    long underWay() {
        return replay() ? Math.max(0, job.sent() - job.processed() - job.failedAgain()) : 0;
    }

    String label() {
        if (running()) {
            return job.failedAgain() > 0 ? "running, " + failures() : "running";
        }
        if (job.state() == JobState.CANCELLED) {
            return "stopped";
        }
        if (job.failedAgain() > 0) {
            return failures();
        }
        if (underWay() > 0) {
            return "awaiting results";
        }
        return replay() && job.skipped() == 0 && job.total() > 0 ? "all succeeded" : "done";
    }

    String tone() {
        if (job.failedAgain() > 0) {
            return "bad";
        }
        return running() || underWay() > 0 ? "info" : job.state() == JobState.CANCELLED ? "quiet" : "good";
    }

    Optional<Duration> timeLeft() {
        Double rate = job.ratePerSecond();
        return running() && rate != null
                ? Optional.of(Duration.ofSeconds((long) Math.ceil(toGo() / rate)))
                : Optional.empty();
    }

    List<Segment> segments() {
        List<Segment> segments = new ArrayList<>();
        long before = 0;
        for (Map.Entry<String, Long> part : List.of(
                Map.entry("good", replay() ? job.processed() : job.sent()),
                Map.entry("bad", job.failedAgain()),
                Map.entry("quiet", job.skipped()),
                Map.entry("info", underWay()))) {
            segments.add(new Segment(part.getKey(), percent(before), percent(part.getValue())));
            before += part.getValue();
        }
        return segments;
    }

    /** Results that are long in coming wait for a retry, and are not worth asking after every second. */
    int refreshSeconds() {
        Instant ended = job.endedAt();
        boolean busy = ended == null || (underWay() > 0 && ended.plusSeconds(60).isAfter(Instant.now()));
        return busy ? 1 : 15;
    }

    private String failures() {
        return Formats.number(job.failedAgain()) + " failed again";
    }

    private String percent(long count) {
        return String.format(Locale.ROOT, "%.2f%%", 100.0 * count / Math.max(1, job.total()));
    }
}
