package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.ValueSource;

/**
 * Tells two messages with one id apart, by their body and their type.
 *
 * @param bodyHash what format version 1 stored, which stands for this body with any type
 */
public record Fingerprint(long hash, long bodyHash) {
    private static final long NO_TYPE = typeHash("");

    public static Fingerprint of(Envelope envelope, ValueSource typeSource) {
        long bodyHash = Ids.hash(envelope.body());
        // A type that is in the body is hashed with it.
        String header = typeSource.kind() == ValueSource.Kind.HEADER ? envelope.value(typeSource) : null;
        String type = header != null ? header : envelope.properties().getType();
        return new Fingerprint(envelope.contentHash(bodyHash) ^ (type == null ? NO_TYPE : typeHash(type)), bodyHash);
    }

    public boolean matches(long stored) {
        return stored == hash || stored == bodyHash;
    }

    private static long typeHash(String type) {
        return Ids.hash(("type " + type).getBytes(UTF_8));
    }
}
