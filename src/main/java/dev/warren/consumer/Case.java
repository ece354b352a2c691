package dev.warren.consumer;

import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.store.HeldRow;
import org.jspecify.annotations.Nullable;

/** What one transaction has learned of an {@link Item}, and what it makes of it. */
final class Case {
    enum Fate {
        /** The handler is to run. */
        RUN,
        /** There is a {@link #finding} to record. */
        CONCLUDED,
        /** It was handled before, or another copy is the live one. */
        SKIP,
        /** It is stored to run alone. */
        SUSPECT,
        /** It is stored behind an earlier message with its key. */
        PARK,
        /** It is left for a later transaction. */
        DEFER
    }

    final Item item;
    Envelope envelope;
    String id = "";
    boolean hasOwnId;

    @Nullable
    String key;

    byte @Nullable [] orderKey;
    long bodyHash;

    @Nullable
    HeldRow row;

    @Nullable
    Finding finding;

    boolean claimed;
    boolean withoutTurn;
    Fate fate = Fate.RUN;

    Case(Item item) {
        this.item = item;
        this.envelope = item.envelope;
    }

    /** Takes the row as this message's own. The handler then sees the first delivery, with the copy's body. */
    void adopt(HeldRow own) {
        row = own;
        Envelope first = own.first();
        envelope = new Envelope(first.exchange(), first.routingKey(), first.properties(), envelope.body());
    }

    void conclude(Finding found) {
        finding = found;
        fate = Fate.CONCLUDED;
    }

    int attemptsSoFar() {
        return row == null ? 0 : row.attemptCount();
    }

    boolean suspect() {
        return item.suspected || (row != null && row.suspect());
    }

    boolean handled() {
        return fate == Fate.CONCLUDED && finding != null && finding.outcome() instanceof Outcome.Handled;
    }

    /** Whether the transaction ends this message's story, so that its row, if it has one, closes. */
    boolean finished() {
        return fate == Fate.SKIP || handled();
    }
}
