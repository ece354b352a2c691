package dev.warren.publish;

import static java.util.Objects.requireNonNullElse;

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
final class Packing {
    private static final int MOST_MEMBERS = 1_000;
    private static final int MOST_BYTES = 1 << 20;

    /**
     * One AMQP message, and the messages in it.
     *
     * @param line what it must not overtake an earlier parcel with
     * @param members indexes into the caller's list
     */
    record Parcel(Envelope envelope, @Nullable String line, List<Integer> members) {}

    private record Address(
            String exchange, String routingKey, @Nullable String shardKey) {}

    private final List<Prepared> messages;
    private final List<Parcel> parcels = new ArrayList<>();

    private Packing(List<Prepared> messages) {
        this.messages = messages;
    }

    static List<Parcel> singly(List<Prepared> messages, List<Integer> indexes) {
        return indexes.stream()
                .map(i -> new Parcel(messages.get(i).routed(), messages.get(i).line(), List.of(i)))
                .toList();
    }

    static List<Parcel> packed(List<Prepared> messages, List<Integer> indexes) {
        Map<Address, List<Integer>> byAddress = indexes.stream()
                .collect(Collectors.groupingBy(i -> address(messages.get(i)), LinkedHashMap::new, Collectors.toList()));
        Packing packing = new Packing(messages);
        byAddress.forEach(packing::pack);
        return packing.parcels;
    }

    /** Only the broker knows which keys share a shard, so on a sharded queue each key gets packs of its own. */
    private static Address address(Prepared message) {
        boolean sharded = message.queue() != null && message.queue().shape().sharded();
        return new Address(
                message.envelope().exchange(), message.envelope().routingKey(), sharded ? message.key() : null);
    }

    private void pack(Address address, List<Integer> indexes) {
        for (int from = 0; from < indexes.size(); ) {
            Prepared first = messages.get(indexes.get(from));
            Envelope shared = shared(first);
            List<Pack.Member> members = new ArrayList<>();
            long bytes = 0;
            for (int i = from; i < indexes.size() && members.size() < MOST_MEMBERS; i++) {
                Prepared next = messages.get(indexes.get(i));
                Pack.Member member = member(next);
                bytes += member.size();
                if (i > from && (bytes > MOST_BYTES || !sameProperties(shared(next), shared))) {
                    break;
                }
                members.add(member);
            }
            Envelope parcel = members.size() == 1
                    ? first.routed()
                    : Routes.toQueue(Pack.of(shared, members), first.queue(), address.shardKey());
            boolean ordered = first.queue() == null || first.queue().ordered();
            parcels.add(new Parcel(
                    parcel, ordered ? address.toString() : null, indexes.subList(from, from + members.size())));
            from += members.size();
        }
    }

    private static Pack.Member member(Prepared message) {
        Envelope envelope = message.envelope();
        String key = Headers.text(envelope.headers().get(keyHeader(message)));
        return new Pack.Member(envelope.properties().getMessageId(), requireNonNullElse(key, ""), envelope.body());
    }

    private static Envelope shared(Prepared message) {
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

    private static String keyHeader(Prepared message) {
        return message.queue() == null ? Headers.KEY : MessageIdentity.keyHeader(message.queue());
    }
}
