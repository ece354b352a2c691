package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.OutboundMessage;
import dev.warren.Publisher;
import dev.warren.operations.BulkJobs;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.Messages;
import dev.warren.operations.Overview;
import dev.warren.operations.Problem;
import dev.warren.operations.QueueStatus;
import dev.warren.operations.Queues;
import dev.warren.store.DatabaseException;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.Page;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The overview, each queue with its controls, and the lists of pending messages, findings and audit entries. */
@Path("/")
@Singleton
public class QueuePages {
    /** Each costs a query at every refresh. */
    private static final int MAX_SPARKLINES = 25;

    private static final Duration SPARKLINE_SPAN = Duration.ofMinutes(5);

    private final PageContext context;
    private final Overview overview;
    private final Queues queues;
    private final Messages messages;
    private final DeadLetters deadLetters;
    private final BulkJobs jobs;
    private final Publisher publisher;

    @Inject
    public QueuePages(
            PageContext context,
            Overview overview,
            Queues queues,
            Messages messages,
            DeadLetters deadLetters,
            BulkJobs jobs,
            Publisher publisher) {
        this.context = context;
        this.overview = overview;
        this.queues = queues;
        this.messages = messages;
        this.deadLetters = deadLetters;
        this.jobs = jobs;
        this.publisher = publisher;
    }

    /** Answers whatever is down. */
    @GET
    @Accepts("span")
    public Response overview() {
        Overview.Status status = overview.status(context.caller());
        List<QueueStatus> all = queues.all(context.caller());
        Page.Request largest = Page.Request.first(StatusWarning.CAUSES);
        List<DeadLetterGroup> causes = unlessOutage(() -> deadLetters
                        .groups(context.caller(), DeadLetterFilter.ALL, largest)
                        .items())
                .orElse(List.of());
        Map<String, Long> others =
                unlessOutage(() -> deadLetters.countByQueue(context.caller())).orElseGet(TreeMap::new);
        all.forEach(queue -> others.remove(queue.name()));
        return context.render(
                "overview",
                Map.of(
                        "status", status,
                        "queues", all,
                        "otherQueues", others,
                        "warnings", StatusWarning.all(status, all, causes, queues.criticalFindings(context.caller())),
                        "jobs",
                                unlessOutage(() -> jobs.recent(context.caller()))
                                        .orElse(List.of()),
                        "plot",
                                unlessOutage(() -> plot(
                                        null,
                                        context.parameters().withoutBlanks().span())),
                        "sparklines", unlessOutage(this::sparklines).orElse(Map.of())));
    }

    @GET
    @Path("queue")
    @Accepts({"name", "span", "cursor"})
    public Response queue() {
        context.setQueue(name());
        QueueStatus queue = queues.one(context.caller(), name());
        return context.render(
                "queue",
                Map.of(
                        "queue", queue,
                        "settings", queues.settings(context.caller(), name()),
                        "advice", queues.advice(context.caller(), name()),
                        "plot",
                                unlessOutage(() -> plot(
                                        name(),
                                        context.parameters().withoutBlanks().span())),
                        "blocked",
                                queue.ordered()
                                        ? unlessOutage(
                                                () -> queues.blockedKeys(context.caller(), name(), context.page()))
                                        : Optional.empty()));
    }

    @POST
    @Path("queue/pause")
    @Accepts({"name", "span"})
    public Response pause() {
        queues.pause(context.caller(), name());
        return backToQueue("Paused on every instance.");
    }

    @POST
    @Path("queue/resume")
    @Accepts({"name", "span"})
    public Response resume() {
        queues.resume(context.caller(), name());
        return backToQueue("Resumed.");
    }

    @POST
    @Path("queue/retry-now")
    @Accepts({"name", "span"})
    public Response retryNow() {
        int due = queues.retryNow(context.caller(), name());
        return backToQueue(Formats.count(due, "message") + " will be tried again now.");
    }

    @POST
    @Path("queue/forget")
    @Accepts("name")
    public Response forget() {
        queues.forget(context.caller(), name());
        return context.redirect(Link.ROOT, "The queue " + name() + " is forgotten.");
    }

    @POST
    @Path("queue/send")
    @Accepts({"name", "body", "id", "key", "type", "headers"})
    public Response send() {
        context.caller().checkChange(name());
        Map<String, String> given = context.parameters().withoutBlanks().toMap();
        given.replaceAll((field, value) -> value.strip());
        byte[] body = EditableText.withLineEnding(context.text("body"), "\n").getBytes(UTF_8);
        OutboundMessage message = OutboundMessage.toQueue(
                        queues.one(context.caller(), name()).name(), body)
                .withId(given.getOrDefault("id", Objects.toString(context.submissionId(), null)))
                .withKey(given.get("key"))
                .withContentType(given.get("type"));
        for (String line :
                context.text("headers").lines().filter(text -> !text.isBlank()).toList()) {
            String[] header = line.split(":", 2);
            if (header.length < 2 || header[0].isBlank()) {
                throw Problem.invalid("The header \"" + Formats.brief(line) + "\" must be written as name: value.");
            }
            message = message.withHeader(header[0].strip(), header[1].strip());
        }
        String id = publisher.send(message);
        return context.redirect(Link.message(name(), id), "The broker has confirmed the message.");
    }

    @GET
    @Path("pending")
    @Accepts({Messages.PENDING_FILTER, "cursor"})
    public Response pending() {
        Page<?> page = messages.pending(context.caller(), context.parameters().withoutBlanks(), context.page());
        return context.render("pending", Map.of("page", page, "queues", queues.names(context.caller())));
    }

    @POST
    @Path("pending/cancel")
    @Accepts({"id", Messages.PENDING_FILTER})
    public Response cancel() {
        String notice = cancelNotice(messages.cancel(context.caller(), context.required("id")));
        return context.redirect(Link.with("/pending", context.filter(Messages.PENDING_FILTER)), notice);
    }

    @POST
    @Path("message/cancel")
    @Accepts({"queue", "id"})
    public Response cancelById() {
        String queue = context.text("queue");
        String id = context.required("id");
        return context.redirect(Link.message(queue, id), cancelNotice(messages.cancel(context.caller(), queue, id)));
    }

    @POST
    @Path("message/retry-now")
    @Accepts({"queue", "id"})
    public Response retryOne() {
        String queue = context.required("queue");
        String id = context.required("id");
        messages.retryNow(context.caller(), queue, id);
        return context.redirect(Link.message(queue, id), "It will be tried again now.");
    }

    @GET
    @Path("doctor")
    public Response doctor() {
        return context.render("doctor", Map.of("report", queues.doctorsReport(context.caller())));
    }

    @GET
    @Path("audit")
    @Accepts({Overview.AUDIT_FILTER, "cursor"})
    public Response audit() {
        Page<?> page = overview.audit(context.caller(), context.parameters().withoutBlanks(), true, context.page());
        return context.render("audit", Map.of("page", page, "queues", queues.names(context.caller())));
    }

    private Response backToQueue(String notice) {
        return context.redirect(Link.to("/queue", "name", name(), "span", context.text("span")), notice);
    }

    private static String cancelNotice(Messages.Cancellation result) {
        return result.triedBefore() ? "Cancelled, but an earlier try at sending it may have arrived." : "Cancelled.";
    }

    private String name() {
        return context.required("name");
    }

    private Plot plot(@Nullable String queue, Duration span) {
        return new Plot(queues.samples(context.caller(), queue, span), span);
    }

    private Map<String, String> sparklines() {
        List<String> names = queues.names(context.caller());
        return names.size() > MAX_SPARKLINES
                ? Map.of()
                : names.stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> plot(name, SPARKLINE_SPAN).sparkline()));
    }

    /** For the parts of a page that can be left out while the database is down. */
    private static <T> Optional<T> unlessOutage(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (Problem | DatabaseException e) {
            if (e instanceof Problem problem ? problem.status() != 503 : !DatabaseException.looksLikeOutage(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
