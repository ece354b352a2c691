package dev.warren.message;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * What a compressed body expands to. It is measured without keeping any of it, as a size in the body may be false.
 *
 * @param size up to where it ended, failed or passed the limit
 * @param hash as {@link Ids#hash} returns it for the content
 * @param error why it cannot be read, if so
 */
record Expansion(int size, long hash, @Nullable String error) {
    static final int MAX_BYTES = 16 << 20;

    static Expansion measure(ContentEncoding encoding, byte[] body) {
        MessageDigest digest = Ids.sha256();
        byte[] buffer = new byte[2048];
        int size = 0;
        try (InputStream content = encoding.expand(body)) {
            for (int count; (count = content.read(buffer)) >= 0; ) {
                size += count;
                if (size > MAX_BYTES) {
                    return new Expansion(
                            size, 0, "The body expands to more than the limit of 16 MiB. Split the message.");
                }
                digest.update(buffer, 0, count);
            }
            return new Expansion(size, ByteBuffer.wrap(digest.digest()).getLong(), null);
        } catch (IOException | StackOverflowError e) { // the JDK recurses for each empty member of a gzip file
            String reason = e.getMessage() == null ? "it is incomplete" : e.getMessage();
            return new Expansion(
                    size,
                    0,
                    "The body is not valid " + encoding.codings().get(0) + ", which its content encoding names: "
                            + reason + ".");
        }
    }

    /** The content of the body that was measured. Throws {@link UnreadableMessage} if that has an error. */
    byte[] read(ContentEncoding encoding, byte[] body) {
        if (error != null) {
            throw new UnreadableMessage(error);
        }
        try (InputStream in = encoding.expand(body)) {
            byte[] content = new byte[size];
            in.readNBytes(content, 0, size);
            return content;
        } catch (IOException e) {
            throw new IllegalStateException("It was read once before", e);
        }
    }
}
