package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.OutboundMessage;
import dev.warren.Publisher;
import dev.warren.operations.BlockedKeys;
import dev.warren.operations.Charts;
import dev.warren.operations.QueueControl;
import dev.warren.operations.QueueStatus;
import dev.warren.operations.Queues;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One queue: its figures and settings, its controls, and a test message. */
@Singleton
class QueuePage implements Site.SettingsSection {
    private final Queues queues;
    private final QueueControl control;
    private final Charts charts;
    private final BlockedKeys blockedKeys;
    private final Publisher publisher;

    @Inject
    QueuePage(Queues queues, QueueControl control, Charts charts, BlockedKeys blockedKeys, Publisher publisher) {
        this.queues = queues;
        this.control = control;
        this.charts = charts;
        this.blockedKeys = blockedKeys;
        this.publisher = publisher;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.show("/queue", this::show, "name", "span", "cursor"),
                Route.change("/queue/pause", this::pause, "name"),
                Route.change("/queue/resume", this::resume, "name"),
                Route.change("/queue/retry-now", this::retryNow, "name"),
                Route.change("/queue/send", this::send, "name", "body", "id", "key", "type"));
    }

    private void show(Visit visit) throws IOException {
        String name = visit.required("name");
        Duration span = Plot.span(visit);
        QueueStatus queue = queues.one(name);
        visit.render(
                "queue",
                Map.of(
                        "queue", queue,
                        "settings", queues.settings(name),
                        "advice", queues.advice(name),
                        "plot", Stored.ifReachable(() -> new Plot(charts.of(name, span), span)),
                        "blocked",
                                queue.ordered()
                                        ? Stored.ifReachable(() -> blockedKeys.of(name, visit.paging()))
                                        : Optional.empty()));
    }

    private void pause(Visit visit) {
        String name = visit.required("name");
        control.pause(visit.user(), name);
        visit.redirect(Link.queue(name), "Paused on every instance.");
    }

    private void resume(Visit visit) {
        String name = visit.required("name");
        control.resume(visit.user(), name);
        visit.redirect(Link.queue(name), "Resumed.");
    }

    private void retryNow(Visit visit) {
        String name = visit.required("name");
        int due = control.retryNow(visit.user(), name);
        visit.redirect(Link.queue(name), Show.count(due, "message") + " will be tried again now.");
    }

    private void send(Visit visit) {
        String name = queues.one(visit.required("name")).name();
        Map<String, String> given = visit.filledIn(List.of("id", "key", "type"));
        given.replaceAll((field, value) -> value.strip());
        byte[] body = EditableText.withLineEnding(visit.text("body"), "\n").getBytes(UTF_8);
        String id = publisher.send(OutboundMessage.toQueue(name, body)
                .withId(given.get("id"))
                .withKey(given.get("key"))
                .withContentType(given.get("type")));
        visit.redirect(Link.message(name, id), "The broker has confirmed the message.");
    }
}
