package dev.warren.publish;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.QueueSettings;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts messages into packs. Members of one pack share their address and every property but id and key. */
final class Packer {
    private static final int MAX_MEMBERS = 1_000;
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_ONE_BY_ONE = 10;

    /**
     * One AMQP message, and the messages in it.
     *
     * @param orderKey it must not overtake an earlier transmission with this; null where order does not matter
     * @param members indexes into the caller's list
     */
    record Transmission(Envelope envelope, @Nullable String orderKey, List<Integer> members) {}

    private record Address(
            String exchange, String routingKey, @Nullable String shardKey) {}

    private final List<PreparedMessage> messages;
    private final List<Transmission> transmissions = new ArrayList<>();

    private Packer(List<PreparedMessage> messages) {
        this.messages = messages;
    }

    /**
     * Singly, apart from many messages of one key: each of those would wait for the confirm of the one before it, and
     * a pack arrives whole or not at all.
     */
    static List<Transmission> singly(List<PreparedMessage> messages, List<Integer> indexes) {
        if (indexes.size() <= MAX_ONE_BY_ONE) {
            return indexes.stream().map(i -> alone(messages, i)).toList();
        }
        Map<Address, List<Integer>> byKey = indexes.stream()
                .filter(i -> mayPackUnasked(messages.get(i).queue()))
                .collect(Collectors.groupingBy(i -> addressWithKey(messages.get(i))));
        byKey.values().removeIf(ofKey -> ofKey.size() <= MAX_ONE_BY_ONE);
        Packer packer = new Packer(messages);
        for (int i : indexes) {
            if (!byKey.containsKey(addressWithKey(messages.get(i)))) {
                packer.transmissions.add(alone(messages, i));
            }
        }
        byKey.forEach(packer::pack);
        return packer.transmissions;
    }

    static List<Transmission> packed(List<PreparedMessage> messages, List<Integer> indexes) {
        Map<Address, List<Integer>> byAddress = indexes.stream()
                .collect(Collectors.groupingBy(i -> address(messages.get(i)), LinkedHashMap::new, Collectors.toList()));
        Packer packer = new Packer(messages);
        byAddress.forEach(packer::pack);
        return packer.transmissions;
    }

    private static Transmission alone(List<PreparedMessage> messages, int index) {
        PreparedMessage message = messages.get(index);
        return new Transmission(message.routed(), message.orderKey(), List.of(index));
    }

    /** Only Warren can read a pack, and a length limit counts it as one message. */
    private static boolean mayPackUnasked(@Nullable QueueSettings queue) {
        return queue != null
                && queue.ordered()
                && queue.handled()
                && queue.shape().maxLength() == null;
    }

    private static Address addressWithKey(PreparedMessage message) {
        return new Address(message.envelope().exchange(), message.envelope().routingKey(), message.key());
    }

    /** Only the broker knows which keys share a shard, so on a sharded queue each key gets packs of its own. */
    private static Address address(PreparedMessage message) {
        boolean sharded = message.queue() != null && message.queue().shape().sharded();
        return new Address(
                message.envelope().exchange(), message.envelope().routingKey(), sharded ? message.key() : null);
    }

    private void pack(Address address, List<Integer> indexes) {
        for (int from = 0; from < indexes.size(); ) {
            PreparedMessage first = messages.get(indexes.get(from));
            Envelope shared = shared(first);
            List<Pack.Member> members = new ArrayList<>();
            long bytes = 0;
            for (int i = from; i < indexes.size() && members.size() < MAX_MEMBERS; i++) {
                PreparedMessage next = messages.get(indexes.get(i));
                Pack.Member member = member(next);
                bytes += member.size();
                if (i > from && (bytes > MAX_BYTES || !sameProperties(shared(next), shared))) {
                    break;
                }
                members.add(member);
            }
            Envelope stamped = shared.withProperties(shared.properties()
                    .builder()
                    .timestamp(first.envelope().properties().getTimestamp())
                    .build());
            Envelope envelope = members.size() == 1
                    ? first.routed()
                    : QueueRouting.toQueue(Pack.of(stamped, members), first.queue(), address.shardKey());
            boolean ordered = first.queue() == null || first.queue().ordered();
            transmissions.add(new Transmission(
                    envelope, ordered ? address.toString() : null, indexes.subList(from, from + members.size())));
            from += members.size();
        }
    }

    private static Pack.Member member(PreparedMessage message) {
        Envelope envelope = message.envelope();
        String key = Headers.text(envelope.headers().get(keyHeader(message)));
        return new Pack.Member(envelope.properties().getMessageId(), requireNonNullElse(key, ""), envelope.body());
    }

    private static Envelope shared(PreparedMessage message) {
        Envelope envelope = message.envelope();
        return envelope.withProperties(envelope.properties()
                        .builder()
                        .messageId(null)
                        .timestamp(null)
                        .build())
                .withHeader(keyHeader(message), null);
    }

    /** Each message of a batch has a span of its own in one trace, so the pack carries the first one's. */
    private static boolean sameProperties(Envelope one, Envelope other) {
        return one.withHeader("traceparent", null)
                .properties()
                .equals(other.withHeader("traceparent", null).properties());
    }

    private static String keyHeader(PreparedMessage message) {
        return message.queue() == null ? Headers.KEY : MessageIdentity.keyHeader(message.queue());
    }
}
