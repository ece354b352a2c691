package dev.warren.operations;

import dev.warren.publish.Relay;
import dev.warren.store.AuditTable;
import dev.warren.store.CauseNotes;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.HeldErasure;
import dev.warren.store.HeldExternal;
import dev.warren.store.HeldStatus.MessageState;
import dev.warren.store.Page;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;

/** Notes on causes, setting the queue of another application's dead letter, and erasing. */
@Singleton
public class Triage {
    private final Transactions transactions;
    private final QueueRegistry registry;
    private final Relay relay;

    @Inject
    Triage(Transactions transactions, QueueRegistry registry, Relay relay) {
        this.transactions = transactions;
        this.registry = registry;
        this.relay = relay;
    }

    /** Empty unless it has open dead letters. */
    public Optional<DeadLetterGroup> cause(Caller caller, String group) {
        return transactions.run(sql -> cause(sql, caller, group));
    }

    /** Sets the parameter {@code note} as the cause's note or, if that is absent, removes it. */
    public DeadLetterGroup note(Caller caller, String group, Parameters given) {
        String text = given.text("note");
        return transactions.run(sql -> {
            DeadLetterGroup cause = cause(sql, caller, group).orElseThrow(() -> noSuchCause(group));
            caller.checkChange(cause.queue());
            CauseNotes.set(sql, cause.group(), caller.user(), text);
            AuditTable.add(
                    sql,
                    caller.user(),
                    "note",
                    cause.queue(),
                    null,
                    "group " + cause.group() + (text == null ? ", removed" : ": " + text));
            return cause(sql, caller, group).orElse(cause);
        });
    }

    public static Problem noSuchCause(String group) {
        return Problem.notFound("open dead letter in the group", group);
    }

    /** Reads {@code queue}, and {@code wholeCause} for all open dead letters with this one's cause. */
    public DeadLetter setOrigin(Caller caller, String id, Parameters given) {
        return transactions.run(sql -> {
            DeadLetter letter = DeadLetters.lock(sql, caller, id);
            String queue = given.required("queue").strip();
            caller.checkChange(queue);
            if (!registry.mayBeOrigin(queue)) {
                throw Problem.invalid("The parameter \"queue\" must name the queue in which the message failed.");
            }
            if (letter.deadLetterQueue() == null || letter.state() != MessageState.DEAD) {
                throw Problem.notOpen("Only an open dead letter of another application can be given a queue.");
            }
            int moved = HeldExternal.setOrigin(sql, letter, given.flag("wholeCause"), queue);
            AuditTable.add(
                    sql,
                    caller.user(),
                    "set-origin",
                    queue,
                    letter.id(),
                    "message " + letter.messageId() + (moved > 1 ? " and " + (moved - 1) + " more" : "") + ", from "
                            + letter.queue());
            return DeadLetters.find(sql, caller, id);
        });
    }

    /** Deletes it for good, and releases what is parked behind it. Returns what it was. */
    public DeadLetter erase(Caller caller, String id) {
        DeadLetter erased = transactions.run(sql -> {
            DeadLetter letter = DeadLetters.lock(sql, caller, id);
            String refusal = eraseRefusal(letter);
            if (!refusal.isEmpty()) {
                throw Problem.notOpen(refusal);
            }
            HeldErasure.erase(sql, letter, registry.settings(letter.queue()));
            AuditTable.add(sql, caller.user(), "erase", letter.queue(), letter.id(), "message " + letter.messageId());
            return letter;
        });
        relay.nudge();
        return erased;
    }

    /** Why it cannot be erased now; empty if it can. */
    public static String eraseRefusal(DeadLetter letter) {
        return letter.state() == MessageState.RETRYING || letter.state() == MessageState.PARKED
                ? "Its replay is under way. It can be erased when that has ended."
                : "";
    }

    private static Optional<DeadLetterGroup> cause(Sql sql, Caller caller, String group) {
        DeadLetterFilter filter = Parameters.of(Map.of("group", group)).filter();
        return HeldDeadLetters.groups(sql, caller.limit(filter), Page.Request.first(1)).items().stream()
                .findFirst();
    }
}
