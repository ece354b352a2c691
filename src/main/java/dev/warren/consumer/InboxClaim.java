package dev.warren.consumer;

import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.message.Fingerprint;
import dev.warren.store.HeldMessages;
import dev.warren.store.HeldRow;
import dev.warren.store.Inbox;
import dev.warren.store.KeyOrder;
import dev.warren.store.Sql;
import dev.warren.telemetry.FailureLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Logger;

/** The first step of a transaction: claims a batch's ids in the inbox, and finds the messages that the handler is to see. */
final class InboxClaim {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

    private final QueueSettings queue;
    private final Inbox inbox;
    private final ClaimPolicy policy;
    private final FailureLog repeats = new FailureLog(Logger.getLogger(InboxClaim.class.getName()));

    InboxClaim(QueueSettings queue, Inbox inbox) {
        this.queue = queue;
        this.inbox = inbox;
        this.policy = new ClaimPolicy(queue);
    }

    /** Returns a claim for each message, in order. For new messages of an unordered queue that is one statement. */
    List<Claim> claim(Sql sql, List<ReceivedMessage> batch) {
        // The deadline covers only the handler, and one connection can go silent while the health check's works.
        sql.abortAfterSilence(queue.timeout().plus(BatchRun.GRACE.multipliedBy(2)));
        List<Claim> claims = KeyOrdering.deferRepeatedIds(identify(sql, batch));
        List<byte[]> keys = KeyOrdering.keys(claims);
        KeyOrder.lock(sql, queue.name(), keys);
        claims = claimIds(sql, claims);
        claims.forEach(this::warnOfPossibleRepeat);
        return keys.isEmpty() || !queue.ordered()
                ? claims
                : KeyOrdering.parkBlocked(claims, KeyOrder.openRows(sql, queue.name(), keys, claims.size() + 1));
    }

    private List<Claim> identify(Sql sql, List<ReceivedMessage> batch) {
        List<UUID> copiedRows = new ArrayList<>();
        for (ReceivedMessage message : batch) {
            if (message.mark() != null) {
                copiedRows.add(message.mark().row());
            }
        }
        if (!copiedRows.isEmpty() || queue.ordered()) {
            // These wait for locks before the inbox's statement has set the time-outs.
            sql.setTimeouts(queue.timeout(), LOCK_TIMEOUT);
        }
        Map<UUID, HeldRow> rows = HeldMessages.lock(sql, copiedRows);
        List<Claim> claims = new ArrayList<>(batch.size());
        for (ReceivedMessage message : batch) {
            claims.add(policy.identify(
                    message,
                    message.mark() == null ? null : rows.get(message.mark().row())));
        }
        return claims;
    }

    private List<Claim> claimIds(Sql sql, List<Claim> claims) {
        Claim first = claims.get(0);
        if (claims.size() == 1
                && needsId(first)
                && first.message().isFirstTry()
                && inbox.claimNew(
                        sql, queue.name(), first.id(), first.identity().content(), queue.timeout())) {
            return List.of(policy.decide(first, null, null));
        }
        Map<String, Fingerprint> ids = new HashMap<>();
        for (Claim claim : claims) {
            if (needsId(claim)) {
                ids.put(claim.id(), claim.identity().content());
            }
        }
        Inbox.Known known = inbox.claim(sql, queue.name(), ids, queue.timeout());
        List<UUID> repeatedRows = new ArrayList<>();
        for (Claim claim : claims) {
            if (needsId(claim) && claim.row() == null && known.heldRows().containsKey(claim.id())) {
                repeatedRows.add(known.heldRows().get(claim.id()));
            }
        }
        Map<UUID, HeldRow> rows = HeldMessages.lock(sql, repeatedRows);
        List<Claim> decided = new ArrayList<>(claims.size());
        for (Claim claim : claims) {
            HeldRow sameMessage = rows.get(known.heldRows().get(claim.id()));
            decided.add(needsId(claim) ? policy.decide(claim, known.handled().get(claim.id()), sameMessage) : claim);
        }
        return decided;
    }

    private void warnOfPossibleRepeat(Claim claim) {
        if (claim.identity().generated() && claim.message().delivery().redelivered()) {
            repeats.log(
                    "Queue " + queue.name(),
                    "a message with no id was delivered again, and may take effect twice. Have its producer set"
                            + " message_id, or name a field in the queue's id setting.",
                    null);
        }
    }

    private static boolean needsId(Claim claim) {
        return claim.action() == Action.RUN || claim.action() == Action.RECORD_OUTCOME;
    }
}
