package dev.warren.console;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.ThisInstance;
import dev.warren.doctor.Report.Finding;
import dev.warren.operations.Overview;
import dev.warren.operations.QueueStatus;
import dev.warren.store.Age;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that is not as it should be, for the top of the overview.
 *
 * @param tone {@code bad} needs a person; {@code warn} may pass by itself, or be meant
 * @param link where to go on; empty if the console has no more on it
 */
record StatusWarning(
        String tone,
        String headline,
        String detail,
        @Nullable Age age,
        String link) {
    /** How many causes of dead letters get a warning of their own. */
    static final int CAUSES = 3;

    private static final int LONG_LAG_SECONDS = 30;
    private static final Duration LONG_WAIT = Duration.ofMinutes(5);

    /** The most serious first. */
    static List<StatusWarning> all(
            Overview.Status status, List<QueueStatus> queues, List<DeadLetterGroup> causes, List<Finding> critical) {
        List<StatusWarning> all = new ArrayList<>(outages(status));
        causes.forEach(cause -> all.add(new StatusWarning(
                "bad",
                Formats.count(cause.count(), "dead letter") + " in " + cause.queue(),
                cause.cause(),
                Age.exact(cause.firstAt()),
                Link.to("/dead-letters", "group", cause.group()))));
        long others = requireNonNullElse(status.dead(), 0L)
                - causes.stream().mapToLong(DeadLetterGroup::count).sum();
        if (others > 0 && (causes.isEmpty() || causes.size() == CAUSES)) {
            String what = causes.isEmpty() ? "dead letter" : "more dead letter";
            all.add(new StatusWarning("bad", Formats.count(others, what), "", null, Link.to("/dead-letters")));
        }
        all.addAll(stuck(status));
        all.addAll(ofFindings(critical));
        // In an outage every queue waits, and saying so of each would bury the cause.
        if ((status.broker().up() || status.broker().blocked())
                && status.database().up()) {
            queues.forEach(queue -> all.addAll(of(queue)));
        }
        all.sort(Comparator.comparing(warning -> !warning.tone().equals("bad")));
        return all;
    }

    static List<StatusWarning> outages(Overview.Status status) {
        return Stream.of(Map.entry("broker", status.broker()), Map.entry("database", status.database()))
                .filter(part -> !part.getValue().up())
                .map(part -> new StatusWarning(
                        "bad",
                        "The " + part.getKey()
                                + (part.getValue().blocked() ? " has a resource alarm" : " is out of reach"),
                        requireNonNullElse(part.getValue().cause(), ""),
                        age(part.getValue()),
                        ""))
                .toList();
    }

    static List<StatusWarning> of(QueueStatus queue) {
        List<StatusWarning> all = new ArrayList<>();
        String name = queue.name();
        String link = Link.queue(name);
        if (queue.state() == QueueStatus.State.PAUSED) {
            all.add(new StatusWarning(
                    "warn",
                    name + " is paused",
                    "Its messages wait until it is resumed.",
                    age(queue.since(), queue.sincePrecision()),
                    link));
        } else if (queue.cause() != null) {
            boolean waiting = queue.state() == QueueStatus.State.WAITING;
            all.add(new StatusWarning(
                    waiting ? "bad" : "warn",
                    name + (waiting ? " is waiting" : " does not run on every instance"),
                    queue.cause(),
                    age(queue.since(), queue.sincePrecision()),
                    link));
        } else if (queue.oldestAt() != null && queue.oldestAt().plus(LONG_WAIT).isBefore(Instant.now())) {
            String ready = Formats.count(requireNonNullElse(queue.ready(), 0L), "message") + " ready";
            all.add(new StatusWarning(
                    "warn", name + " has a backlog", ready, age(queue.oldestAt(), queue.oldestPrecision()), link));
        }
        if (queue.retrying() != null && queue.retrying() > 0) {
            all.add(new StatusWarning(
                    "warn",
                    Formats.count(queue.retrying(), "message") + " retrying in " + name,
                    "",
                    null,
                    Link.to("/pending", "queue", name, "state", "retrying")));
        }
        if (queue.parked() != null && queue.parked() > 0) {
            all.add(new StatusWarning(
                    "warn",
                    name + " has blocked keys",
                    Formats.count(queue.parked(), "message") + " parked behind a retry or a dead letter",
                    null,
                    link));
        }
        if (queue.difference() != null) {
            all.add(new StatusWarning("warn", name + " differs from its settings", queue.difference(), null, link));
        }
        return all;
    }

    /** One for each rule. */
    private static List<StatusWarning> ofFindings(List<Finding> critical) {
        return critical.stream()
                .collect(Collectors.groupingBy(Finding::rule, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> new StatusWarning(
                        "bad",
                        "The doctor has " + Formats.count(same.size(), "critical finding") + ": "
                                + same.get(0).rule(),
                        Formats.capital(same.get(0).subject()) + ": "
                                + same.get(0).evidence(),
                        null,
                        Link.to("/doctor")))
                .toList();
    }

    /** An outage may be older than this instance, and an alarm shows only at the next publish. */
    private static Age age(Overview.Dependency down) {
        return down.blocked() || down.since().equals(ThisInstance.STARTED_AT)
                ? Age.atLeast(down.since())
                : Age.exact(down.since());
    }

    private static @Nullable Age age(@Nullable Instant since, Age.@Nullable Precision precision) {
        return since == null || precision == null ? null : new Age(since, precision);
    }

    private static List<StatusWarning> stuck(Overview.Status status) {
        List<StatusWarning> all = new ArrayList<>();
        if (status.unreadable() > 0) {
            all.add(new StatusWarning(
                    "bad",
                    Formats.count(status.unreadable(), "unreadable message"),
                    "The RabbitMQ client cannot decode them. They are kept in the queue warren.unreadable.",
                    null,
                    ""));
        }
        if (status.unsendable() != null && status.unsendable() > 0) {
            String headline = Formats.count(status.unsendable(), "pending message") + " cannot be sent";
            all.add(new StatusWarning("bad", headline, "", null, Link.to("/pending", "unsendable", true)));
        }
        if (status.outboxLagSeconds() != null && status.outboxLagSeconds() > LONG_LAG_SECONDS) {
            Instant due = Instant.now().minusSeconds(status.outboxLagSeconds().longValue());
            all.add(new StatusWarning(
                    "warn", "Due messages have not been sent yet", "", Age.exact(due), Link.to("/pending")));
        }
        return all;
    }
}
