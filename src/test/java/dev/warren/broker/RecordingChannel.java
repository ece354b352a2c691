package dev.warren.broker;

import com.rabbitmq.client.Channel;
import dev.warren.message.Envelope;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Makes deliveries without a broker, and records the acks and nacks that they lead to. */
public final class RecordingChannel {
    public record Frame(String method, long tag, boolean multiple) {}

    final List<Frame> frames = new ArrayList<>();
    final AckBuffer acks;
    long now;
    private long lastTag;

    public RecordingChannel() {
        Channel channel = (Channel) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Channel.class}, (proxy, method, arguments) -> {
                    frames.add(new Frame(method.getName(), (Long) arguments[0], (Boolean) arguments[1]));
                    return null;
                });
        acks = new AckBuffer(channel, 400, bytes -> {}, () -> now);
    }

    public UnackedDelivery deliver(Envelope envelope, boolean redelivered) {
        UnackedDelivery delivery = new UnackedDelivery(acks, ++lastTag, redelivered, envelope, now);
        acks.add(delivery);
        return delivery;
    }

    public void retireAfter(UnackedDelivery last) {
        acks.retireAfter(last.tag());
    }

    public void retire() {
        acks.retire();
    }
}
