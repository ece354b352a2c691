package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Names;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;

/**
 * Many messages in one. The header {@code warren-pack} is 1, and the body has for each member its id, key and body, each
 * as a 32-bit big-endian length and that many bytes. Members share the pack's other properties.
 */
public final class Pack {
    public static final int MOST_MEMBERS = 10_000;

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
     * The members, each as it would have been if it had been sent alone.
     *
     * @param keyHeader the header that gets each member's key
     * @throws UnreadableMessage if the pack is corrupt
     */
    public static List<Envelope> open(Envelope pack, String keyHeader) {
        if (!"1".equals(pack.header(Headers.PACK))) {
            throw corrupt("its warren-pack header is not 1, the only version there is");
        }
        Envelope shared = pack.withHeader(Headers.PACK, null);
        ByteBuffer body = ByteBuffer.wrap(pack.body());
        List<Envelope> members = new ArrayList<>();
        do {
            int index = members.size();
            if (index == MOST_MEMBERS) {
                throw corrupt("it has more than " + MOST_MEMBERS + " members");
            }
            byte[] id = field(body, index);
            if (id.length == 0 || id.length > Names.SHORT_STRING) {
                throw corrupt("the id of member " + index + " does not have 1 to 255 bytes");
            }
            byte[] key = field(body, index);
            if (key.length > Headers.MOST_BYTES) {
                throw corrupt("the key of member " + index + " is longer than " + Headers.MOST_BYTES + " bytes");
            }
            AMQP.BasicProperties properties =
                    shared.properties().builder().messageId(text(id, index)).build();
            Envelope member = new Envelope(pack.exchange(), pack.routingKey(), properties, field(body, index));
            members.add(key.length == 0 ? member : member.withHeader(keyHeader, text(key, index)));
        } while (body.hasRemaining());
        return members;
    }

    private static byte[] field(ByteBuffer body, int index) {
        int length = body.remaining() < Integer.BYTES ? -1 : body.getInt();
        if (length < 0 || length > body.remaining()) {
            throw corrupt("member " + index + " is cut short");
        }
        byte[] field = new byte[length];
        body.get(field);
        return field;
    }

    private static String text(byte[] field, int index) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(field)).toString();
        } catch (CharacterCodingException e) {
            throw corrupt("the id or key of member " + index + " is not UTF-8");
        }
    }

    private static UnreadableMessage corrupt(String why) {
        return new UnreadableMessage("The pack is corrupt: " + why + ".");
    }
}
