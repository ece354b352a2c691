package dev.warren.operations;

import dev.warren.config.Settings;
import dev.warren.handler.email.Recipient;
import dev.warren.message.ContentEncoding;
import dev.warren.publish.Relay;
import dev.warren.store.AuditTable;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldDeadLetters;
import dev.warren.store.HeldDeadLetters.DeadLetter;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import dev.warren.store.HeldDeadLetters.DeadLetterGroup;
import dev.warren.store.HeldState;
import dev.warren.store.HeldTypes;
import dev.warren.store.Page;
import dev.warren.store.Reason;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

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
    public Page<DeadLetter> list(Caller caller, HeldState state, DeadLetterFilter filter, Page.Request page) {
        // Not for a search, which may take no connection before it is admitted.
        if (filter.text() == null) {
            transactions.run(HeldTypes::readSome);
        }
        return transactions.run(filter, sql -> HeldDeadLetters.list(sql, state, caller.limit(filter), page));
    }

    /** The largest first. */
    public Page<DeadLetterGroup> groups(Caller caller, DeadLetterFilter filter, Page.Request page) {
        return transactions.run(filter, sql -> HeldDeadLetters.groups(sql, caller.limit(filter), page));
    }

    /** The numbers of open dead letters, by the name of their queue, in order. */
    public Map<String, Long> countByQueue(Caller caller) {
        return transactions.run(
                sql -> new TreeMap<>(HeldDeadLetters.countByQueue(sql, caller.limit(DeadLetterFilter.ALL))));
    }

    public DeadLetterDetails details(Caller caller, String id) {
        transactions.run(HeldTypes::readSome);
        return transactions
                .run(sql -> HeldDeadLetters.details(sql, find(sql, caller, id).id()))
                .orElseThrow(() -> Problem.notFound(WHAT, id));
    }

    /** At most so many bytes from the start of the body as it was received or, if {@code edited}, of its edit. */
    public byte[] body(Caller caller, String id, boolean edited, int most) {
        return transactions
                .run(sql -> HeldDeadLetters.body(sql, find(sql, caller, id).id(), edited, most))
                .orElseThrow(() -> Problem.notFound(edited ? "edited " + WHAT : WHAT, id));
    }

    /** The whole body that {@code edit} names by its number or, without that, that {@code edited} chooses. */
    public byte[] body(Caller caller, String id, Parameters given) {
        Integer number = given.editNumber("edit");
        return number == null
                ? body(caller, id, given.flag("edited"), Integer.MAX_VALUE)
                : transactions
                        .run(sql -> HeldDeadLetters.editBody(
                                sql, find(sql, caller, id).id(), number))
                        .orElseThrow(() -> Problem.notFound("edit " + number + " of the " + WHAT, id));
    }

    /** Empty unless it is a mail that the SMTP server has answered. {@code newBody} is as for {@link #replay}. */
    public List<Recipient> recipients(Caller caller, String id, byte[] newBody) {
        return transactions
                .run(sql -> HeldDeadLetters.progress(sql, find(sql, caller, id).id(), newBody))
                .map(progress -> Recipient.all(progress.stored(), progress.message(), progress.handled()))
                .orElse(List.of());
    }

    /**
     * Starts the retry schedule afresh. With an empty {@code newBody} the message keeps its body, or its last edit.
     *
     * @param lastEdit the number of the last edit that the caller has seen; null to replay whatever has been edited
     */
    public DeadLetter replay(Caller caller, String id, byte[] newBody, @Nullable Integer lastEdit) {
        if (newBody.length > maxSize) {
            throw Problem.tooLarge("The body", maxSize, "warren.publish.max-size");
        }
        return apply(caller, DeadLetterAction.REPLAY, id, newBody, lastEdit);
    }

    /** Returns the dead letter as it then is. */
    public DeadLetter apply(Caller caller, DeadLetterAction action, String id) {
        return apply(caller, action, id, new byte[0], null);
    }

    private DeadLetter apply(
            Caller caller, DeadLetterAction action, String id, byte[] newBody, @Nullable Integer lastEdit) {
        DeadLetter changed = transactions.run(sql -> {
            DeadLetter letter = lock(sql, caller, id);
            UUID row = letter.id();
            if (lastEdit != null && lastEdit != HeldDeadLetters.edits(sql, row).size()) {
                throw new Problem(
                        409,
                        "edited",
                        "Someone has edited this dead letter meanwhile, so nothing was changed. Copy your text, and load it again.");
            }
            if (action == DeadLetterAction.REPLAY && letter.reason() == Reason.UNKNOWN_ORIGIN) {
                throw new Problem(409, "unknown-origin", letter.reason().bulkReplayRefusal());
            }
            if (!HeldDeadLetters.apply(sql, action, letter)) {
                String state = switch (letter.state()) {
                    case UNKNOWN, REPLAYED -> "back in its queue";
                    case DEAD -> "open";
                    default -> letter.state().name().toLowerCase(Locale.ROOT);
                };
                throw Problem.notOpen(
                        "The dead letter is " + state + ", so there is nothing to " + action.word() + ".");
            }
            if (newBody.length > 0) {
                HeldDeadLetters.edit(
                        sql,
                        row,
                        caller.user(),
                        encoded(newBody, HeldDeadLetters.details(sql, row).orElseThrow()));
                AuditTable.add(sql, caller.user(), "edit", letter.queue(), row, newBody.length + " bytes");
            }
            AuditTable.add(sql, caller.user(), action.word(), letter.queue(), row, "message " + letter.messageId());
            return HeldDeadLetters.lock(sql, row).orElseThrow();
        });
        relay.nudge();
        return changed;
    }

    /** One that the caller may not read is not found either. */
    static DeadLetter find(Sql sql, Caller caller, String id) {
        return HeldDeadLetters.find(sql, Parameters.id(id, WHAT))
                .filter(letter -> caller.mayRead(letter.queue()))
                .orElseThrow(() -> Problem.notFound(WHAT, id));
    }

    /** For a change, which the caller must be allowed. Its queue may have been set while this waited for the lock. */
    static DeadLetter lock(Sql sql, Caller caller, String id) {
        DeadLetter letter =
                HeldDeadLetters.lock(sql, find(sql, caller, id).id()).orElseThrow(() -> Problem.notFound(WHAT, id));
        caller.checkChange(letter.queue());
        return letter;
    }

    /** An edit keeps the message's content encoding, so a plain one is compressed to match. */
    private static byte[] encoded(byte[] body, DeadLetterDetails letter) {
        ContentEncoding encoding =
                ContentEncoding.of((String) letter.properties().get("contentEncoding"));
        if (!encoding.isCompressed()) {
            return body;
        }
        try (InputStream content = encoding.expand(body)) {
            content.readNBytes(1);
            return body;
        } catch (IOException e) {
            return encoding.compress(body);
        }
    }
}
