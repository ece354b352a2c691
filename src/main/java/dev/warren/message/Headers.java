package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.LongString;
import dev.warren.config.ValueSource;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** AMQP headers: the names that mean something to Warren or the broker, and values of any type. */
public final class Headers {
    public static final String KEY = ValueSource.KEY_HEADER.path();

    /** Marks a message that the relay sent from a held row. See {@link CopyMark}. */
    public static final String COPY = "warren-copy";

    /** Marks a pack, and gives its format's version. See {@link Pack}. */
    public static final String PACK = "warren-pack";

    /** The exchange and routing key that a message had before Warren passed it on to a shard. */
    public static final String ROUTE = "warren-route";

    /** The one queue to which the replay exchange routes a message. */
    public static final String REPLAY_TO = "warren-replay-to";

    /** How often a message in {@code warren.dead} has been left to another application. */
    static final String PASSES = "warren-passes";

    public static final String DELIVERY_COUNT = "x-delivery-count";

    /** From RabbitMQ 4.3, where {@link #DELIVERY_COUNT} leaves out nacks. */
    public static final String ACQUIRED_COUNT = "x-acquired-count";

    /** Far below the broker's frame size, which also has to hold what the broker adds. */
    public static final int MAX_BYTES = 64 << 10;

    private Headers() {}

    /** Whether the broker or Warren acts on this header, so that it is neither taken from a user nor sent again. */
    public static boolean reserved(String name) {
        return name.equals("CC") || name.equals("BCC") || name.equalsIgnoreCase(PACK) || addedInTransit(name);
    }

    /** Whether the header tells of one trip through the broker, and is no part of the message. */
    static boolean addedInTransit(String name) {
        return name.equalsIgnoreCase(COPY)
                || name.equalsIgnoreCase(ROUTE)
                || name.equalsIgnoreCase(PASSES)
                || name.equalsIgnoreCase(REPLAY_TO)
                || name.equals("x-death")
                || name.startsWith("x-first-death-")
                || name.startsWith("x-last-death-")
                || name.equals(DELIVERY_COUNT)
                || name.equals(ACQUIRED_COUNT);
    }

    /** A single value as text. Bytes that are not UTF-8, such as a binary GUID, are given in hex. */
    public static @Nullable String text(@Nullable Object value) {
        if (value instanceof LongString string) {
            return text(string.getBytes());
        }
        if (value instanceof byte[] bytes) {
            try {
                return Texts.decode(bytes, UTF_8);
            } catch (CharacterCodingException e) {
                return HexFormat.of().formatHex(bytes);
            }
        }
        if (value instanceof Date date) {
            return date.toInstant().toString();
        }
        return value == null || value instanceof Map || value instanceof List ? null : value.toString();
    }

    /** An unmodifiable copy in which text, at any depth, is a {@code String}. */
    public static Map<String, @Nullable Object> plain(Map<?, ?> headers) {
        Map<String, @Nullable Object> plain = new TreeMap<>();
        headers.forEach((name, value) -> plain.put(String.valueOf(name), plainValue(value)));
        return Collections.unmodifiableMap(plain);
    }

    /** An estimate of the heap that a decoded value takes, which for many small values is far more than their bytes. */
    static long heapBytes(@Nullable Object value) {
        long bytes = 48;
        if (value instanceof Map<?, ?> table) {
            for (Map.Entry<?, ?> entry : table.entrySet()) {
                bytes += heapBytes(entry.getKey()) + heapBytes(entry.getValue());
            }
        } else if (value instanceof List<?> list) {
            bytes += list.stream().mapToLong(Headers::heapBytes).sum();
        } else if (value instanceof LongString string) {
            bytes += string.length();
        } else if (value instanceof String string) {
            bytes += string.length();
        } else if (value instanceof byte[] array) {
            bytes += array.length;
        }
        return bytes;
    }

    private static @Nullable Object plainValue(@Nullable Object value) {
        if (value instanceof Map<?, ?> table) {
            return plain(table);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Headers::plainValue).toList();
        }
        return value instanceof LongString ? text(value) : value;
    }
}
