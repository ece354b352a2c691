package dev.warren.console;

import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.JobTable.BulkJob;
import dev.warren.store.JobTable.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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

    /** The filter of the list from which it was started, less the cause, which it may have emptied. */
    Map<String, String> origin() {
        Map<String, String> filter = new LinkedHashMap<>(job.filter());
        filter.remove("group");
        filter.remove("job", String.valueOf(job.id()));
        return filter;
    }

    long toGo() {
        return job.total() - job.sent() - job.skipped();
    }

    /** Dead again, or waiting for a retry. */
    long failed() {
        return job.failedAgain() + job.retrying();
    }

    /** Replayed, and with no result yet. */
    long underWay() {
        return replay() ? Math.max(0, job.sent() - job.processed() - job.forwarded() - failed()) : 0;
    }

    String label() {
        if (running()) {
            return failed() > 0 ? "running, " + failures() : "running";
        }
        if (job.state() == JobState.CANCELLED) {
            return "stopped";
        }
        if (failed() > 0) {
            return failures();
        }
        if (underWay() > 0) {
            return "awaiting results";
        }
        if (job.forwarded() > 0) {
            return "sent, none has come back";
        }
        return replay() && job.skipped() == 0 && job.total() > 0 ? "all succeeded" : "done";
    }

    String tone() {
        if (failed() > 0) {
            return "bad";
        }
        return running() || underWay() + job.forwarded() > 0
                ? "info"
                : job.state() == JobState.CANCELLED ? "quiet" : "good";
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
                Map.entry("bad", failed()),
                Map.entry("quiet", job.skipped()),
                Map.entry("info", underWay() + job.forwarded()))) {
            segments.add(new Segment(part.getKey(), percent(before), percent(part.getValue())));
            before += part.getValue();
        }
        return segments;
    }

    /** Results that are long in coming wait for a retry, and are not worth asking after every second. */
    int refreshSeconds() {
        Instant ended = job.endedAt();
        boolean busy = ended == null
                || (underWay() + job.forwarded() + job.retrying() > 0
                        && ended.plusSeconds(60).isAfter(Instant.now()));
        return busy ? 1 : 15;
    }

    private String failures() {
        return Formats.number(failed()) + " failed again";
    }

    private String percent(long count) {
        return String.format(Locale.ROOT, "%.2f%%", 100.0 * count / Math.max(1, job.total()));
    }
}
