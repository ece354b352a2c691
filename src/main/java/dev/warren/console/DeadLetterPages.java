package dev.warren.console;

import dev.warren.config.Durations;
import dev.warren.config.Settings;
import dev.warren.handler.email.Recipient;
import dev.warren.message.ContentEncoding;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import dev.warren.operations.BulkJobs;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.EndpointRules.Accepts;
import dev.warren.operations.Messages;
import dev.warren.operations.Parameters;
import dev.warren.operations.Problem;
import dev.warren.operations.Queues;
import dev.warren.operations.Triage;
import dev.warren.store.AuditTable.AuditEntry;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.HeldState;
import dev.warren.store.HeldStatus.MessageStatus;
import dev.warren.store.Page;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The lists of dead letters, and one message: where it is and, for a dead letter, its details and actions. */
@Path("/")
@Singleton
public class DeadLetterPages {
    private static final int CAUSES = 8;
    private static final int ALL_CAUSES = 200;

    private final PageContext context;
    private final DeadLetters deadLetters;
    private final Triage triage;
    private final Messages messages;
    private final Queues queues;
    private final BulkJobs jobs;
    private final Settings settings;

    @Inject
    public DeadLetterPages(
            PageContext context,
            DeadLetters deadLetters,
            Triage triage,
            Messages messages,
            Queues queues,
            BulkJobs jobs,
            Settings settings) {
        this.context = context;
        this.deadLetters = deadLetters;
        this.triage = triage;
        this.messages = messages;
        this.queues = queues;
        this.jobs = jobs;
        this.settings = settings;
    }

    @GET
    @Path("dead-letters")
    @Accepts({Parameters.FILTER, "cursor", "causes"})
    public Response open() {
        Page.Request causes = Page.Request.first(context.text("causes").isEmpty() ? CAUSES : ALL_CAUSES);
        return withFilter(
                "/dead-letters",
                filter -> context.render(
                        "deadLetters",
                        Map.of(
                                "filter", filter,
                                "queues", queueNames(),
                                "jobs", jobs.recent(context.caller()),
                                "causes", deadLetters.groups(context.caller(), filter, causes),
                                "letters",
                                        deadLetters.list(context.caller(), HeldState.DEAD, filter, context.page()))));
    }

    @GET
    @Path("discarded")
    @Accepts({Parameters.FILTER, "cursor"})
    public Response discarded() {
        return withFilter(
                "/discarded",
                filter -> context.render(
                        "discarded",
                        Map.of(
                                "filter", filter,
                                "queues", queueNames(),
                                "kept", settings.discardedRetention(),
                                "letters",
                                        deadLetters.list(
                                                context.caller(), HeldState.DISCARDED, filter, context.page()))));
    }

    @GET
    @Path("message")
    @Accepts({"id", "queue"})
    public Response message() {
        String queue = context.text("queue");
        List<MessageStatus> found =
                queue.isEmpty() ? find(id()) : List.of(messages.status(context.caller(), queue, id()));
        List<AuditEntry> cancelled = messages.cancellations(context.caller(), id()).stream()
                .filter(entry -> queue.isEmpty() || queue.equals(entry.queue()))
                .toList();
        UUID deadLetter = found.size() == 1 ? found.get(0).deadLetterId() : null;
        return deadLetter != null && !context.scripted()
                ? context.redirect(Link.deadLetter(deadLetter))
                : context.render("message", Map.of("id", id(), "found", found, "cancelled", cancelled));
    }

    @GET
    @Path("dead-letter")
    @Accepts({"id", "format", "original"})
    public Response details() {
        DeadLetterDetails details = deadLetters.details(context.caller(), id());
        context.setQueue(details.letter().queue());
        Long editedSize = context.text("original").isEmpty() ? details.editedSize() : null;
        BodyView body = BodyView.of(
                deadLetters.body(context.caller(), id(), editedSize != null, BodyView.MAX_TEXT),
                editedSize == null ? details.letter().size() : editedSize,
                context.text("format"));
        return context.render(
                "deadLetter",
                Map.of(
                        "details",
                        details,
                        "body",
                        body,
                        "edited",
                        editedSize != null,
                        "editable",
                        editable(details),
                        "note",
                        triage.cause(context.caller(), details.letter().group()).map(DeadLetterGroup::note),
                        "recipients",
                        deadLetters.recipients(context.caller(), id(), new byte[0]),
                        "parked",
                        jobs.parkedBehind(context.caller(), Parameters.NONE.with("ids", id()))));
    }

    /** Never under the message's own type, which could make a browser run it. */
    @GET
    @Path("dead-letter/body")
    @Accepts({"id", "edited", "edit"})
    public Response download() {
        Parameters given = context.parameters().withoutBlanks();
        boolean edited = given.flag("edited") || given.editNumber("edit") != null;
        String fileName = id().strip() + (edited ? "-edited.bin" : ".bin");
        return Response.ok(deadLetters.body(context.caller(), id(), given), MediaType.APPLICATION_OCTET_STREAM_TYPE)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + fileName + "\"")
                .build();
    }

    @POST
    @Path("dead-letter/{action: replay|discard|restore}")
    @Accepts("id")
    public Response apply(@PathParam("action") String word) {
        DeadLetterAction action = DeadLetterAction.of(word);
        List<Recipient> before = deadLetters.recipients(context.caller(), id(), new byte[0]);
        return done(action, deadLetters.apply(context.caller(), action, id()), before);
    }

    @POST
    @Path("dead-letter/edit")
    @Accepts({"id", "body", "lastEdit", "anyway"})
    public Response edit() {
        EditableText before = editable(deadLetters.details(context.caller(), id()))
                .orElseThrow(() -> Problem.notOpen(EditableText.WHY_NOT));
        String typed = context.required("body");
        if (BodyView.isJson(before.text()) && !context.parameters().flag("anyway")) {
            try {
                JsonText.parse(typed);
            } catch (UnreadableMessage e) {
                throw Problem.invalid(e.getMessage() + " Fix it, or tick “Even if it is not JSON”.");
            }
        }
        return replayWith(before.bytesOf(typed));
    }

    @POST
    @Path("dead-letter/upload")
    @Accepts({"id", "file", "lastEdit"})
    public Response upload() {
        return replayWith(context.file());
    }

    /** Also those of other applications. */
    private List<String> queueNames() {
        return Stream.concat(
                        queues.names(context.caller()).stream(),
                        deadLetters.countByQueue(context.caller()).keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private String id() {
        return context.required("id");
    }

    /**
     * A time may be typed as how long ago it was. Then, or if a field is blank, it redirects to an address that means
     * the same to whoever opens it later.
     */
    private Response withFilter(String path, Function<DeadLetterFilter, Response> page) {
        Parameters sent = context.parameters().with("cursor", "").with("causes", "");
        Parameters given = sent.withoutBlanks();
        for (String time : List.of("since", "until")) {
            Optional<Instant> at =
                    Durations.parse(given.raw(time)).map(Instant.now().truncatedTo(ChronoUnit.SECONDS)::minus);
            given = at.isPresent() ? given.with(time, at.get().toString()) : given;
        }
        DeadLetterFilter filter;
        try {
            filter = given.filter();
        } catch (Problem invalid) {
            DeadLetterFilter rest = given.with("since", "").with("until", "").filter();
            return context.render(
                    Response.status(invalid.status()),
                    "invalidTime",
                    Map.of("problem", invalid, "filter", rest, "queues", queueNames(), "path", path));
        }
        return sent.toMap().equals(filter.given())
                ? page.apply(filter)
                : context.redirect(Link.with(path, filter.given()));
    }

    /** An id may have spaces around it, but one that was pasted is more likely to have gained them. */
    private List<MessageStatus> find(String id) {
        List<MessageStatus> exact = messages.find(context.caller(), id);
        return exact.isEmpty() && !id.isBlank() && !id.equals(id.strip())
                ? messages.find(context.caller(), id.strip())
                : exact;
    }

    private Response replayWith(byte[] body) {
        if (body.length == 0) {
            throw Problem.invalid("The new body is empty.");
        }
        List<Recipient> before = deadLetters.recipients(context.caller(), id(), body);
        return done(
                DeadLetterAction.REPLAY,
                deadLetters.replay(
                        context.caller(), id(), body, context.parameters().editNumber("lastEdit")),
                before);
    }

    private Response done(DeadLetterAction action, DeadLetter letter, List<Recipient> before) {
        String notice = switch (action) {
            case REPLAY -> replayNotice(before);
            case DISCARD -> "Discarded. Restore undoes that.";
            case RESTORE -> "Restored: it is an open dead letter again.";
        };
        return context.redirect(Link.deadLetter(letter.id()), notice);
    }

    private static String replayNotice(List<Recipient> recipients) {
        return recipients.isEmpty() || recipients.stream().anyMatch(Recipient::inReplay)
                ? "Sent again. This page shows how it goes."
                : "No mail is sent: it has no valid recipient who has not received it already.";
    }

    /** Reads one byte more than can be edited, so that the start of a long body never passes for all of it. */
    private Optional<EditableText> editable(DeadLetterDetails details) {
        byte[] body = deadLetters.body(context.caller(), id(), details.editedSize() != null, EditableText.LARGEST + 1);
        String type = (String) details.properties().get("contentType");
        String encoding = (String) details.properties().get("contentEncoding");
        return ContentEncoding.of(encoding).isCompressed()
                ? EditableText.ofCompressed(body, type, encoding)
                : EditableText.of(body, type, encoding);
    }
}
