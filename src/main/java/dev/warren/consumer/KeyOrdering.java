package dev.warren.consumer;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.BrokerQueue;
import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.store.Reason;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the messages of a batch from overtaking earlier ones with their key or id. */
final class KeyOrdering {
    /** Such a message may have overtaken earlier ones with its key, so it must not hold those up. */
    static final KnownOutcome OUT_OF_TURN = KnownOutcome.dead(
            Reason.PERMANENT,
            "The message has a priority, by which the broker reorders a queue, so its place among the messages"
                    + " with its key is unknown. Send messages for an ordered queue without one.");

    private KeyOrdering() {}

    /** A copy is let through, since its held row has its place among the messages with its key. */
    static @Nullable KnownOutcome refuseIfOutOfTurn(Envelope envelope, BrokerQueue source) {
        return source.breaksOrder(envelope.properties().getPriority()) && CopyMark.of(envelope) == null
                ? OUT_OF_TURN
                : null;
    }

    /** What is published straight to a queue's shard exchange may have its key as the routing key alone. */
    static @Nullable String keyOf(Envelope envelope, QueueSettings queue) {
        String key = MessageIdentity.keyIfAny(envelope, queue);
        return key == null
                        && cameByShardExchange(envelope, queue)
                        && !envelope.routingKey().isEmpty()
                ? envelope.routingKey()
                : key;
    }

    static boolean cameByShardExchange(Envelope envelope, QueueSettings queue) {
        return envelope.exchange().equals(BrokerLayout.shardExchange(queue.name()));
    }

    static List<byte[]> keys(List<Claim> claims) {
        List<byte[]> keys = new ArrayList<>();
        for (Claim claim : claims) {
            if (claim.identity().orderKey() != null && claim.action() != Action.SKIP) {
                keys.add(claim.identity().orderKey().array());
            }
        }
        return keys;
    }

    /** The second message with an id has to see what became of the first. Later ones with its key wait with it. */
    static List<Claim> deferRepeatedIds(List<Claim> claims) {
        if (claims.size() == 1) {
            return claims;
        }
        Set<Object> seen = new HashSet<>();
        Set<ByteBuffer> deferredKeys = new HashSet<>();
        List<Claim> result = new ArrayList<>(claims.size());
        for (Claim claim : claims) {
            ByteBuffer key = claim.identity().orderKey();
            boolean defer = claim.action() != Action.SKIP
                    && (!seen.add(claim.id())
                            || (claim.row() != null && !seen.add(claim.row().id()))
                            || deferredKeys.contains(key));
            if (defer && key != null) {
                deferredKeys.add(key);
            }
            result.add(defer ? claim.with(Action.DEFER) : claim);
        }
        return result;
    }

    /**
     * Parks each message that is not the next of its key.
     *
     * @param openRows for each key, its oldest held rows that are not finished: more of them than there are claims
     */
    static List<Claim> parkBlocked(List<Claim> claims, Map<ByteBuffer, List<UUID>> openRows) {
        Map<ByteBuffer, Sequence> sequences = new HashMap<>();
        List<Claim> result = new ArrayList<>(claims.size());
        for (Claim claim : claims) {
            ByteBuffer key = claim.identity().orderKey();
            result.add(
                    key == null
                            ? claim
                            : sequences
                                    .computeIfAbsent(key, any -> new Sequence(openRows.getOrDefault(key, List.of())))
                                    .place(claim));
        }
        return result;
    }

    /** One key's messages, as a batch works through them. */
    private static final class Sequence {
        private final List<UUID> ahead;
        private boolean blocked;
        private boolean deferred;

        Sequence(List<UUID> openRows) {
            ahead = new ArrayList<>(openRows);
        }

        Claim place(Claim claim) {
            UUID own = claim.row() == null ? null : claim.row().id();
            // A row that is stored now goes behind those that are open already.
            boolean next = ahead.isEmpty() ? !blocked : ahead.get(0).equals(own);
            Claim placed = claim;
            if (claim.action() != Action.SKIP && deferred) {
                placed = claim.with(Action.DEFER);
            } else if (claim.action() != Action.SKIP && claim.action() != Action.RECORD_OUTCOME && !next) {
                // One that was deferred as a repeat has not been claimed, so it cannot be stored yet.
                placed = claim.inserted() ? claim.with(Action.PARK) : claim;
            }
            deferred |= placed.action() == Action.DEFER;
            if (placed.action() == Action.RUN || placed.action() == Action.SKIP || placed.isHandled()) {
                ahead.remove(own);
            } else {
                blocked = true;
            }
            return placed;
        }
    }
}
