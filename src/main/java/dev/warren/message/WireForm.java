package dev.warren.message;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Names;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Properties as AMQP encodes them, which is how they are stored: it keeps every header's type and bytes. */
public final class WireForm {
    private WireForm() {}

    /** Throws {@link IllegalArgumentException} for a value that AMQP cannot carry. */
    public static byte[] encode(AMQP.BasicProperties properties) {
        try {
            return properties.toFrame(0, 0).getPayload();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Encodes what an external producer sent. The client reads some values that it cannot write, such as a short string that grew
     * when its invalid bytes were replaced. Only those are left out.
     */
    public static byte[] encodeReceived(AMQP.BasicProperties properties) {
        try {
            return encode(properties);
        } catch (IllegalArgumentException e) {
            Map<String, Object> headers = new LinkedHashMap<>(requireNonNullElse(properties.getHeaders(), Map.of()));
            headers.entrySet().removeIf(header -> !writable(header));
            return encode(properties
                    .builder()
                    .headers(headers)
                    .contentType(ifShort(properties.getContentType()))
                    .contentEncoding(ifShort(properties.getContentEncoding()))
                    .correlationId(ifShort(properties.getCorrelationId()))
                    .replyTo(ifShort(properties.getReplyTo()))
                    .expiration(ifShort(properties.getExpiration()))
                    .messageId(ifShort(properties.getMessageId()))
                    .type(ifShort(properties.getType()))
                    .userId(ifShort(properties.getUserId()))
                    .appId(ifShort(properties.getAppId()))
                    .clusterId(ifShort(properties.getClusterId()))
                    .build());
        }
    }

    public static AMQP.BasicProperties decode(byte[] encoded) {
        try {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded));
            in.readShort(); // the class id, which the constructor expects to be gone
            return new AMQP.BasicProperties(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean writable(Map.Entry<String, Object> header) {
        try {
            encode(new AMQP.BasicProperties.Builder()
                    .headers(Collections.singletonMap(header.getKey(), header.getValue()))
                    .build());
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static @Nullable String ifShort(@Nullable String text) {
        return text != null && Names.fitsShortString(text) ? text : null;
    }
}
