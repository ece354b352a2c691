package dev.warren.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Reads the acks and nacks out of the AMQP frames that Warren sends, queue by queue. */
final class Replies {
    static final String ACK = "ack";
    static final String REQUEUE = "nack, requeue";
    static final String REJECT = "nack";
    static final String CLOSE = "close";

    private static final int PROTOCOL_HEADER = 8;
    private static final int FRAME_HEADER = 7;

    private final Map<String, List<String>> byQueue = new ConcurrentHashMap<>();

    List<String> of(String queue) {
        return byQueue.computeIfAbsent(queue, name -> new CopyOnWriteArrayList<>());
    }

    void clear() {
        byQueue.values().forEach(List::clear);
    }

    Consumer<ByteBuffer> newTap() {
        ByteBuffer unread = ByteBuffer.allocate(1 << 20);
        Map<Short, String> queues = new HashMap<>();
        AtomicInteger toSkip = new AtomicInteger(PROTOCOL_HEADER);
        return chunk -> {
            unread.put(chunk).flip().position(toSkip.getAndSet(0));
            while (unread.remaining() > FRAME_HEADER
                    && unread.remaining() > FRAME_HEADER + unread.getInt(unread.position() + 3)) {
                boolean method = unread.get() == AMQP.FRAME_METHOD;
                short channel = unread.getShort();
                byte[] payload = new byte[unread.getInt()];
                unread.get(payload).get();
                if (method) {
                    read(payload, channel, queues);
                }
            }
            unread.compact();
        };
    }

    private void read(byte[] payload, short channel, Map<Short, String> queues) {
        ByteBuffer method = ByteBuffer.wrap(payload);
        switch (method.getShort() + "." + method.getShort()) {
            case "60.20" -> queues.put(channel, new String(payload, 7, method.get(6), UTF_8));
            case "60.80" -> of(queues.get(channel)).add(ACK);
            case "60.120" -> of(queues.get(channel)).add((method.get(12) & 2) == 0 ? REJECT : REQUEUE);
            case "20.40" ->
                Optional.ofNullable(queues.remove(channel))
                        .ifPresent(queue -> of(queue).add(CLOSE));
            default -> {}
        }
    }
}
