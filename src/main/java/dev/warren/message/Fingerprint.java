package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Tells two messages with one id apart, by their body and their AMQP type.
 *
 * @param bodyHash what format version 1 stored, which stands for this body with any type
 */
public record Fingerprint(long hash, long bodyHash) {
    private static final long NO_TYPE = typeHash("");

    public static Fingerprint of(Envelope envelope) {
        long bodyHash = Ids.hash(envelope.body());
        String type = envelope.properties().getType();
        return new Fingerprint(bodyHash ^ (type == null ? NO_TYPE : typeHash(type)), bodyHash);
    }

    public boolean matches(long stored) {
        return stored == hash || stored == bodyHash;
    }

    private static long typeHash(String type) {
        return Ids.hash(("type " + type).getBytes(UTF_8));
    }
}
