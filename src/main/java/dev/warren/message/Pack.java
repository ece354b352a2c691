package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Names;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.AbstractList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Many messages in one. The header {@code warren-pack} is 1, and the body has for each member its id, key and body, each
 * as a 32-bit big-endian length and that many bytes. Members share the pack's other properties.
 */
public final class Pack {
    public static final int MAX_MEMBERS = 10_000;

    /** An empty key means none. */
    public record Member(String id, String key, byte[] body) {
        public int size() {
            return 3 * Integer.BYTES + id.getBytes(UTF_8).length + key.getBytes(UTF_8).length + body.length;
        }
    }

    private Pack() {}

    public static boolean isPack(Envelope envelope) {
        return envelope.headers().get(Headers.PACK) != null;
    }

    /** The members under the route and properties of {@code shared}. */
    public static Envelope of(Envelope shared, List<Member> members) {
        ByteBuffer body =
                ByteBuffer.allocate(members.stream().mapToInt(Member::size).sum());
        for (Member member : members) {
            for (byte[] field :
                    List.of(member.id().getBytes(UTF_8), member.key().getBytes(UTF_8), member.body())) {
                body.putInt(field.length).put(field);
            }
        }
        AMQP.BasicProperties properties =
                shared.properties().builder().messageId(Ids.next().toString()).build();
        return new Envelope(shared.exchange(), shared.routingKey(), properties, body.array())
                .withHeader(Headers.PACK, 1);
    }

    /**
     * The members, each as it would have been if it had been sent alone. The whole pack is checked at once, but a
     * member is made each time that it is read, so the list takes little more heap than the pack.
     *
     * @param keyHeader the header that gets each member's key
     * @throws UnreadableMessage if the pack is corrupt
     */
    public static List<Envelope> open(Envelope pack, String keyHeader) {
        if (!"1".equals(pack.header(Headers.PACK))) {
            throw corrupt("its warren-pack header is not 1, the only version there is");
        }
        Envelope shared = pack.withHeader(Headers.PACK, null);
        int[] offsets = memberOffsets(ByteBuffer.wrap(pack.body()));
        return new AbstractList<>() {
            @Override
            public Envelope get(int index) {
                ByteBuffer body = ByteBuffer.wrap(pack.body()).position(offsets[index]);
                String id = new String(next(body), UTF_8);
                String key = new String(next(body), UTF_8);
                byte[] content = next(body);
                AMQP.BasicProperties properties =
                        shared.properties().builder().messageId(id).build();
                Envelope member = new Envelope(pack.exchange(), pack.routingKey(), properties, content);
                return key.isEmpty() ? member : member.withHeader(keyHeader, key);
            }

            @Override
            public int size() {
                return offsets.length;
            }
        };
    }

    private static byte[] next(ByteBuffer checked) {
        byte[] field = new byte[checked.getInt()];
        checked.get(field);
        return field;
    }

    private static int[] memberOffsets(ByteBuffer body) {
        IntStream.Builder offsets = IntStream.builder();
        int index = 0;
        do {
            if (index == MAX_MEMBERS) {
                throw corrupt("it has more than " + MAX_MEMBERS + " members");
            }
            offsets.add(body.position());
            ByteBuffer id = field(body, index);
            if (!id.hasRemaining() || id.remaining() > Names.SHORT_STRING) {
                throw corrupt("the id of member " + index + " does not have 1 to 255 bytes");
            }
            ByteBuffer key = field(body, index);
            if (key.remaining() > Headers.MAX_BYTES) {
                throw corrupt("the key of member " + index + " is longer than " + Headers.MAX_BYTES + " bytes");
            }
            text(id, index);
            text(key, index);
            field(body, index++);
        } while (body.hasRemaining());
        return offsets.build().toArray();
    }

    private static ByteBuffer field(ByteBuffer body, int index) {
        int length = body.remaining() < Integer.BYTES ? -1 : body.getInt();
        if (length < 0 || length > body.remaining()) {
            throw corrupt("member " + index + " is cut short");
        }
        ByteBuffer field = body.slice(body.position(), length);
        body.position(body.position() + length);
        return field;
    }

    private static String text(ByteBuffer field, int index) {
        try {
            return field.hasRemaining() ? UTF_8.newDecoder().decode(field).toString() : "";
        } catch (CharacterCodingException e) {
            throw corrupt("the id or key of member " + index + " is not UTF-8");
        }
    }

    private static UnreadableMessage corrupt(String why) {
        return new UnreadableMessage("The pack is corrupt: " + why + ".");
    }
}
