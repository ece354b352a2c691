package dev.warren.alert;

import dev.warren.config.Authority;
import dev.warren.config.Durations;
import dev.warren.message.Texts;
import dev.warren.store.AlertTable.CauseCount;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Something that is wrong now. Its texts have no error of a handler's, as that may quote a body or a secret.
 *
 * @param key the same on every instance, and each time that it happens
 * @param page the path in the console that shows it
 * @param after how long it must last before it is an alert
 */
record Condition(String key, String title, String detail, String page, Duration after) {
    static final int MAX_CAUSES = 100;

    /** For a condition that another alert covers. It keeps its own alert open, but opens none. */
    private static final Duration NEVER = Durations.MAX;

    /** One for each cause. For a queue with very many, one for all. */
    static List<Condition> ofDeadLetters(List<CauseCount> causes) {
        List<Condition> all = new ArrayList<>();
        causes.stream()
                .collect(Collectors.groupingBy(CauseCount::queue, TreeMap::new, Collectors.toList()))
                .forEach((queue, ofQueue) -> {
                    boolean many = ofQueue.size() > MAX_CAUSES;
                    if (many) {
                        all.add(new Condition(
                                "many-causes:" + queue,
                                "Over " + MAX_CAUSES + " causes of dead letters in " + Texts.forLog(queue),
                                "Until there are fewer, a new cause in this queue gets no alert of its own.",
                                "/dead-letters?queue=" + Authority.encode(queue),
                                Duration.ZERO));
                    }
                    ofQueue.forEach(cause -> all.add(new Condition(
                            "dead-letters:" + cause.group(),
                            "New cause of dead letters in " + Texts.forLog(queue),
                            cause.count() + " so far, with the reason " + cause.reason() + ".",
                            "/dead-letters?group=" + cause.group(),
                            many ? NEVER : Duration.ZERO)));
                });
        return all;
    }

    static List<Condition> ofQueue(RegisteredQueue queue, AlertSettings settings, Instant now) {
        // An instance that has lost the broker reports that for every queue, and has an alert of its own.
        List<QueueReport> connected =
                queue.reports().stream().filter(QueueReport::connected).toList();
        List<QueueReport> reports = connected.isEmpty() ? queue.reports() : connected;
        // An application that has crashed cannot be told from one that has dropped the queue.
        boolean hasNoInstance = reports.isEmpty()
                && queue.settings().handled()
                && !queue.settings().shape().temporary();
        boolean waiting =
                !queue.paused() && (hasNoInstance || reports.stream().anyMatch(report -> report.cause() != null));
        Instant limit = now.minus(settings.backlog());
        String page = "/queue?name=" + Authority.encode(queue.name());
        List<Condition> all = new ArrayList<>();
        if (waiting) {
            all.add(new Condition(
                    "waiting:" + queue.name(),
                    "Queue " + queue.name() + " is waiting",
                    hasNoInstance
                            ? "No instance that has it is running. If it was removed on purpose, forget it in the console."
                            : "It cannot handle its messages, as in an outage of its destination. The console has the cause.",
                    page,
                    settings.outage()));
        }
        reports.stream()
                .filter(report -> report.ready() > 0
                        && report.oldest() != null
                        && report.oldest().since().isBefore(limit))
                .findFirst()
                .ifPresent(report -> all.add(new Condition(
                        "backlog:" + queue.name(),
                        "Queue " + queue.name() + " has an old backlog",
                        report.ready() + " ready, and the oldest has waited over "
                                + Durations.format(settings.backlog())
                                + (queue.paused() ? ". The queue is paused." : "."),
                        page,
                        waiting ? NEVER : Duration.ZERO)));
        return all;
    }
}
