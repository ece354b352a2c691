package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import dev.warren.consumer.Case.Fate;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.Ids;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.HeldMessages;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import dev.warren.store.Inbox;
import dev.warren.store.KeyOrder;
import dev.warren.store.Reason;
import dev.warren.store.Sql;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first part of a transaction: it claims the messages' ids, and finds out which of them the handler is to see. */
final class Admission {
    private static final Duration RIVAL_PATIENCE = Duration.ofSeconds(2);

    private final QueueSettings queue;
    private final Inbox inbox;

    Admission(QueueSettings queue, Inbox inbox) {
        this.queue = queue;
        this.inbox = inbox;
    }

    void admit(Sql sql, List<Case> cases) {
        List<UUID> copied = cases.stream()
                .map(one -> one.item.mark)
                .filter(Objects::nonNull)
                .map(CopyMark::row)
                .toList();
        if (!copied.isEmpty() || queue.ordered()) {
            sql.bound(queue.timeout(), RIVAL_PATIENCE);
        }
        Map<UUID, HeldRow> rows = copied.isEmpty() ? Map.of() : HeldMessages.lock(sql, copied);
        for (Case one : cases) {
            matchCopy(one, rows);
            identify(one);
        }
        deferRepeats(cases);
        List<Case> live = cases.stream()
                .filter(one -> one.fate == Fate.RUN || one.fate == Fate.CONCLUDED)
                .toList();
        if (live.isEmpty()) {
            return;
        }
        List<byte[]> keys =
                live.stream().map(one -> one.orderKey).filter(Objects::nonNull).toList();
        if (!keys.isEmpty()) {
            KeyOrder.lock(sql, queue.name(), keys);
        }
        claim(sql, live);
        if (!keys.isEmpty() && queue.ordered()) {
            Lines.keep(live, KeyOrder.lines(sql, queue.name(), keys, live.size() + 1));
        }
    }

    /**
     * Defers the messages for the handler that are past {@code turns}, and what follows them under their keys. Only the
     * handler is paced: repeats are dropped and blocked messages parked at full speed.
     */
    static void ration(List<Case> cases, int turns) {
        Set<ByteBuffer> waitingKeys = new HashSet<>();
        int left = turns;
        for (Case one : cases) {
            ByteBuffer key = one.orderKey == null ? null : ByteBuffer.wrap(one.orderKey);
            if (one.fate == Fate.RUN && !one.item.paced) {
                one.withoutTurn = left <= 0;
                left--;
            }
            if (one.withoutTurn || (one.fate != Fate.SKIP && waitingKeys.contains(key))) {
                one.fate = Fate.DEFER;
                if (key != null) {
                    waitingKeys.add(key);
                }
            }
        }
    }

    /** A mark that names no row of this queue was passed on from some other message, and means nothing here. */
    private void matchCopy(Case one, Map<UUID, HeldRow> rows) {
        CopyMark mark = one.item.mark;
        HeldRow row = mark == null ? null : rows.get(mark.row());
        if (mark == null || row == null || !row.queue().equals(queue.name())) {
            return;
        }
        if (row.awaits(mark.generation())) {
            one.adopt(row);
        } else {
            one.fate = Fate.SKIP;
        }
    }

    private void identify(Case one) {
        HeldRow row = one.row;
        String id = null;
        // A pack that is here whole is corrupt, or stands for its members. The queue's settings are not about it.
        if (!Pack.isPack(one.envelope)) {
            // Each is read without the other: a message with no id still holds up its key, and one with no key is
            // stored once.
            id = readOrConclude(one, () -> MessageIdentity.id(one.envelope, queue));
            one.key = readOrConclude(one, () -> key(one));
        }
        one.hasOwnId = id != null || row != null;
        one.id = row == null
                ? requireNonNullElseGet(id, one.item::givenId)
                : row.runAs() != null ? row.runAs() : requireNonNullElse(id, row.messageId());
        one.bodyHash = Ids.hash(one.envelope.body());
        one.orderKey = row != null && row.orderKey() != null
                ? row.orderKey()
                : queue.ordered() && one.key != null ? Ids.indexKey(one.key) : null;
    }

    private static @Nullable String readOrConclude(Case one, Supplier<@Nullable String> value) {
        try {
            return value.get();
        } catch (UnreadableMessage e) {
            if (one.fate == Fate.RUN) {
                one.conclude(Finding.dead(Reason.PERMANENT, String.valueOf(e.getMessage())));
            }
            return null;
        }
    }

    private @Nullable String key(Case one) {
        Envelope envelope = one.envelope;
        if (one.item.outOfTurn && one.row == null) {
            throw new UnreadableMessage("The message has a priority, by which the broker reorders a queue, so its place"
                    + " among the messages with its key is unknown. Send messages for an ordered queue without one.");
        }
        if (!envelope.exchange().equals(BrokerLayout.shardExchange(queue.name())) || !queue.ordered()) {
            return MessageIdentity.key(envelope, queue);
        }
        String key = MessageIdentity.keyIfAny(envelope, queue);
        if (key == null && !envelope.routingKey().isEmpty()) {
            return envelope.routingKey();
        }
        if (key != null && one.row == null && !BrokerLayout.shardRoutingKey(key).equals(envelope.routingKey())) {
            throw new UnreadableMessage(
                    "The routing key chooses the shard, and it is not the message's key, so its order is unknown.");
        }
        return MessageIdentity.key(envelope, queue);
    }

    /** The second message with an id has to see what became of the first. Whatever shares its key waits with it. */
    private static void deferRepeats(List<Case> cases) {
        if (cases.size() == 1) {
            return;
        }
        Set<String> ids = new HashSet<>();
        Set<UUID> rows = new HashSet<>();
        Set<ByteBuffer> waitingKeys = new HashSet<>();
        for (Case one : cases) {
            if (one.fate == Fate.SKIP) {
                continue;
            }
            ByteBuffer key = one.orderKey == null ? null : ByteBuffer.wrap(one.orderKey);
            boolean repeat = !ids.add(one.id) || (one.row != null && !rows.add(one.row.id()));
            if (repeat || waitingKeys.contains(key)) {
                one.fate = Fate.DEFER;
                if (key != null) {
                    waitingKeys.add(key);
                }
            }
        }
    }

    private void claim(Sql sql, List<Case> live) {
        List<Inbox.Claim> claims =
                live.stream().map(one -> new Inbox.Claim(one.id, one.bodyHash)).toList();
        List<Inbox.Precedent> precedents = inbox.claim(sql, queue.name(), claims, queue.timeout());
        List<UUID> held = IntStream.range(0, live.size())
                .filter(i -> live.get(i).row == null)
                .mapToObj(i -> precedents.get(i).heldRow())
                .filter(Objects::nonNull)
                .toList();
        Map<UUID, HeldRow> rows = held.isEmpty() ? Map.of() : HeldMessages.lock(sql, held);
        for (int i = 0; i < live.size(); i++) {
            Inbox.Precedent precedent = precedents.get(i);
            judge(
                    live.get(i),
                    precedent.handledHash(),
                    precedent.heldRow() == null ? null : rows.get(precedent.heldRow()));
        }
    }

    /** {@code sameMessage} is the row with this id and body, for a message that carries no mark. */
    private void judge(Case one, @Nullable Long handledHash, @Nullable HeldRow sameMessage) {
        one.claimed = handledHash == null;
        if (one.row == null && sameMessage != null) {
            // Dropping what is sent again after a discard would leave it neither handled nor in anyone's sight.
            boolean sentAgain = sameMessage.state() == HeldState.DISCARDED && one.item.newlySent();
            if (!sameMessage.awaits(0) && !sentAgain) {
                one.fate = Fate.SKIP;
                return;
            }
            one.adopt(sameMessage);
        }
        Finding known = one.item.finding;
        HeldRow row = one.row;
        if (handledHash != null && (handledHash == one.bodyHash || queue.dropConflicts())) {
            one.fate = Fate.SKIP;
        } else if (handledHash != null) {
            one.conclude(Finding.dead(Reason.CONFLICT, "A message with this id and another body has been handled."));
        } else if (known != null
                && (known.attemptsBefore() == Finding.ANY_TIME || known.attemptsBefore() == one.attemptsSoFar())) {
            one.conclude(known);
        } else if (one.fate == Fate.RUN) {
            judgeSuspicion(one, row);
        }
    }

    private static void judgeSuspicion(Case one, @Nullable HeldRow row) {
        if (row != null && row.startedBy() != null && !row.startedBy().equals(ThisInstance.ID)) {
            one.conclude(new Finding(Settlement.CRASHED, null, Duration.ZERO, row.attemptCount()));
        } else if (one.item.suspected) {
            one.fate = Fate.SUSPECT;
        } else if (row != null && row.suspect() && !one.item.alone) {
            one.fate = Fate.DEFER;
        }
    }
}
