package dev.warren.console;

import dev.warren.operations.DeadLetter;
import dev.warren.operations.DeadLetterActions;
import dev.warren.operations.DeadLetterDetails;
import dev.warren.operations.DeadLetters;
import dev.warren.operations.MessageStatus;
import dev.warren.operations.Messages;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One message: where it is and, for a dead letter, its whole story and what can be done with it. */
@Singleton
class MessagePages implements Site.SettingsSection {
    private final Messages messages;
    private final DeadLetters deadLetters;
    private final DeadLetterActions actions;

    @Inject
    MessagePages(Messages messages, DeadLetters deadLetters, DeadLetterActions actions) {
        this.messages = messages;
        this.deadLetters = deadLetters;
        this.actions = actions;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.show("/message", this::lookUp, "id", "queue"),
                Route.show("/dead-letter", this::show, "id", "format", "original"),
                Route.show("/dead-letter/body", this::download, "id", "edited"),
                Route.change("/dead-letter/replay", visit -> replay(visit, new byte[0]), "id"),
                Route.change("/dead-letter/edit", this::edit, "id", "body"),
                Route.change("/dead-letter/upload", visit -> replayWith(visit, visit.file("file")), "id", "file"),
                Route.change("/dead-letter/discard", this::discard, "id"),
                Route.change("/dead-letter/restore", this::restore, "id"));
    }

    private void lookUp(Visit visit) throws IOException {
        String id = visit.required("id");
        List<MessageStatus> found =
                visit.text("queue").isEmpty() ? find(id) : List.of(messages.status(visit.text("queue"), id));
        UUID deadLetter = found.size() == 1 ? found.get(0).deadLetterId() : null;
        if (deadLetter != null && !visit.scripted()) {
            visit.redirect(Link.deadLetter(deadLetter));
        } else {
            visit.render("message", Map.of("id", id, "found", found));
        }
    }

    /** An id may have spaces around it, but one that was pasted is more likely to have gained them. */
    private List<MessageStatus> find(String id) {
        List<MessageStatus> exact = messages.find(id);
        return exact.isEmpty() && !id.isBlank() && !id.equals(id.strip()) ? messages.find(id.strip()) : exact;
    }

    private void show(Visit visit) throws IOException {
        String id = visit.required("id");
        DeadLetterDetails details = deadLetters.one(id);
        Long editedSize = visit.text("original").isEmpty() ? details.editedSize() : null;
        BodyView body = BodyView.of(
                deadLetters.body(id, editedSize != null, BodyView.MOST_TEXT),
                editedSize == null ? details.letter().size() : editedSize,
                visit.text("format"));
        visit.render(
                "deadLetter",
                Map.of("details", details, "body", body, "edited", editedSize != null, "editable", editable(details)));
    }

    private void download(Visit visit) throws IOException {
        String id = visit.required("id");
        boolean edited = visit.text("edited").equals("true");
        byte[] body = deadLetters.body(id, edited, Integer.MAX_VALUE);
        visit.download(UUID.fromString(id.strip()) + (edited ? "-edited.bin" : ".bin"), body);
    }

    private void edit(Visit visit) {
        EditableText before = editable(deadLetters.one(visit.required("id")))
                .orElseThrow(() -> new Refusal(409, EditableText.WHY_NOT));
        replayWith(visit, before.bytesOf(visit.required("body")));
    }

    private void replayWith(Visit visit, byte[] body) {
        if (body.length == 0) {
            throw new Refusal(400, "The new body is empty.");
        }
        replay(visit, body);
    }

    private void replay(Visit visit, byte[] body) {
        back(
                visit,
                actions.replay(visit.user(), visit.required("id"), body),
                "Sent again. This page shows how it goes.");
    }

    private void discard(Visit visit) {
        back(visit, actions.discard(visit.user(), visit.required("id")), "Discarded. Restore undoes that.");
    }

    private void restore(Visit visit) {
        back(visit, actions.restore(visit.user(), visit.required("id")), "Restored: it is an open dead letter again.");
    }

    private static void back(Visit visit, DeadLetter letter, String notice) {
        visit.redirect(Link.deadLetter(letter.id()), notice);
    }

    /** Reads one byte more than can be edited, so that the start of a long body never passes for all of it. */
    private Optional<EditableText> editable(DeadLetterDetails details) {
        return EditableText.of(
                deadLetters.body(
                        details.letter().id().toString(), details.editedSize() != null, EditableText.LARGEST + 1),
                (String) details.properties().get("contentType"),
                (String) details.properties().get("contentEncoding"));
    }
}
