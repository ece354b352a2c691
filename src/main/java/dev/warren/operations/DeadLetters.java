package dev.warren.operations;

import dev.warren.config.Settings;
import dev.warren.publish.Relay;
import dev.warren.store.AuditTable;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.HeldState;
import dev.warren.store.Page;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.UUID;

/** Finds dead letters, and acts on one at a time. */
@Singleton
public class DeadLetters {
    private static final String WHAT = "dead letter";

    private final Transactions transactions;
    private final Relay relay;
    private final int maxSize;

    @Inject
    DeadLetters(Transactions transactions, Relay relay, Settings settings) {
        this.transactions = transactions;
        this.relay = relay;
        this.maxSize = settings.maxMessageSize();
    }

    /** The dead or the discarded ones, newest first. */
    public Page<DeadLetter> list(HeldState state, DeadLetterFilter filter, Page.Request page) {
        return transactions.run(filter, sql -> HeldDeadLetters.list(sql, state, filter, page));
    }

    /** The largest first. */
    public Page<DeadLetterGroup> groups(DeadLetterFilter filter, Page.Request page) {
        return transactions.run(filter, sql -> HeldDeadLetters.groups(sql, filter, page));
    }

    public DeadLetterDetails details(String id) {
        UUID row = Parameters.id(id, WHAT);
        return transactions.run(sql -> HeldDeadLetters.details(sql, row)).orElseThrow(() -> Problem.notFound(WHAT, id));
    }

    /** At most so many bytes from the start of the body as it was received or, if {@code edited}, of its edit. */
    public byte[] body(String id, boolean edited, int most) {
        UUID row = Parameters.id(id, WHAT);
        return transactions
                .run(sql -> HeldDeadLetters.body(sql, row, edited, most))
                .orElseThrow(() -> Problem.notFound(edited ? "edited " + WHAT : WHAT, id));
    }

    /** Starts the retry schedule afresh. With an empty {@code newBody} the message keeps its body, or its last edit. */
    public DeadLetter replay(String user, String id, byte[] newBody) {
        if (newBody.length > maxSize) {
            throw Problem.tooLarge("The body", maxSize, "warren.publish.max-size");
        }
        return apply(user, DeadLetterAction.REPLAY, id, newBody);
    }

    /** Returns the dead letter as it then is. */
    public DeadLetter apply(String user, DeadLetterAction action, String id) {
        return apply(user, action, id, new byte[0]);
    }

    private DeadLetter apply(String user, DeadLetterAction action, String id, byte[] newBody) {
        UUID row = Parameters.id(id, WHAT);
        DeadLetter changed = transactions.run(sql -> {
            DeadLetter letter = HeldDeadLetters.lock(sql, row).orElseThrow(() -> Problem.notFound(WHAT, id));
            if (!HeldDeadLetters.apply(sql, action, letter)) {
                String state = switch (letter.state()) {
                    case UNKNOWN -> "back in its queue";
                    case DEAD -> "open";
                    default -> letter.state().name().toLowerCase(Locale.ROOT);
                };
                throw Problem.notOpen(
                        "The dead letter is " + state + ", so there is nothing to " + action.word() + ".");
            }
            if (newBody.length > 0) {
                HeldDeadLetters.edit(sql, row, newBody);
                AuditTable.add(sql, user, "edit", letter.queue(), row, newBody.length + " bytes");
            }
            AuditTable.add(sql, user, action.word(), letter.queue(), row, "message " + letter.messageId());
            return HeldDeadLetters.lock(sql, row).orElseThrow();
        });
        relay.nudge();
        return changed;
    }
}
