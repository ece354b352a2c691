package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/** New message ids, and the digests by which ids and bodies are compared. */
public final class Ids {
    private static final int MAX_KEPT_WHOLE = 64;

    private Ids() {}

    /** A version 7 UUID. These sort by time, so new ids go to the same few pages of the inbox's index. */
    public static UUID next() {
        UUID random = UUID.randomUUID();
        long high = System.currentTimeMillis() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xFFF);
        return new UUID(high, random.getLeastSignificantBits());
    }

    /** How an id or key is indexed: its bytes or, if it is long, its start and its digest, which no short one equals. */
    public static byte[] indexKey(String id) {
        byte[] bytes = id.getBytes(UTF_8);
        if (bytes.length <= MAX_KEPT_WHOLE) {
            return bytes;
        }
        return ByteBuffer.allocate(MAX_KEPT_WHOLE + 32)
                .put(bytes, 0, MAX_KEPT_WHOLE)
                .put(sha256().digest(bytes))
                .array();
    }

    /** Tells two bodies with one id apart. */
    public static long hash(byte[] body) {
        return ByteBuffer.wrap(sha256().digest(body)).getLong();
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
