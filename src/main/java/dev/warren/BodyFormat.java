package dev.warren;

import java.lang.reflect.Type;
import java.util.Set;

/**
 * Reads and writes bodies in a format other than JSON. Warren uses each CDI bean of this type, from many threads at once,
 * for the messages with its content types. A {@code String} or {@code byte[]} never goes through a format.
 */
public interface BodyFormat {
    /** Such as {@code application/xml}, with no parameters. Start-up stops if two formats name the same one. */
    Set<String> mediaTypes();

    /**
     * Returns a value of the type that the handler takes. Any exception makes the message a dead letter at once.
     *
     * @param body expanded, if it was compressed
     * @param contentType the message's, with its parameters
     */
    Object read(byte[] body, String contentType, Type type) throws Exception;

    /** Any exception makes the send throw a {@link PublishException}, and nothing is sent. */
    byte[] write(Object body, String contentType) throws Exception;
}
