package dev.warren.message;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Unwraps the body of an AMQP 1.0 producer. RabbitMQ converts only data sections. It passes any other body on in AMQP
 * 1.0's own encoding, and sets the message's type to {@link #TYPE}.
 */
final class Amqp10Body {
    static final String TYPE = "amqp-1.0";

    private static final byte[] VALUE_SECTION = {0x00, 0x53, 0x77};
    private static final byte[] FOOTER_SECTION = {0x00, 0x53, 0x78};

    private Amqp10Body() {}

    /** The bytes of a string, binary or null value. Throws {@link UnreadableMessage} for any other section. */
    static byte[] unwrap(byte[] body) {
        if (body.length == 0 || body[0] != 0) {
            // Every section starts with a zero. An edited dead letter keeps its type, but has a plain body.
            return body;
        }
        ByteBuffer in = ByteBuffer.wrap(body);
        int length = skip(in, VALUE_SECTION) ? length(in) : -1;
        if (length >= 0 && length <= in.remaining()) {
            byte[] value = new byte[length];
            in.get(value);
            if (!in.hasRemaining() || skip(in, FOOTER_SECTION)) {
                return value;
            }
        }
        throw new UnreadableMessage("The body is an AMQP 1.0 value that is neither a string nor binary, such as a map"
                + " or a list. Send a string or a data section.");
    }

    /** Reads a value's type code and length. Returns -1 for a type that is not text or bytes. */
    private static int length(ByteBuffer in) {
        return switch (in.hasRemaining() ? in.get() & 0xFF : -1) {
            case 0x40 -> 0; // null
            case 0xA0, 0xA1, 0xA3 -> in.hasRemaining() ? in.get() & 0xFF : -1; // binary, string, symbol
            case 0xB0, 0xB1, 0xB3 -> in.remaining() >= Integer.BYTES ? in.getInt() : -1;
            default -> -1;
        };
    }

    private static boolean skip(ByteBuffer in, byte[] expected) {
        byte[] found = new byte[Math.min(expected.length, in.remaining())];
        in.get(found);
        return Arrays.equals(found, expected);
    }
}
