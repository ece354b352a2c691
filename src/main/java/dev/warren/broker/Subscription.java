package dev.warren.broker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.message.Envelope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One consumer, with manual acks, on a channel of its own. One worker takes from it and settles. */
public final class Subscription {
    private final Subscriptions budget;
    private final Channel channel;
    private final Runnable afterClose;
    private final Deque<Received> buffer = new ArrayDeque<>();
    private int unsettled;
    private int awaited;
    private long bytes;
    private boolean overflowed;
    private volatile long lastTag;
    private volatile boolean ended;

    Subscription(Subscriptions budget, Channel channel, Runnable afterClose) {
        this.budget = budget;
        this.channel = channel;
        this.afterClose = afterClose;
    }

    Subscription start(BrokerQueue lane, int prefetch) throws IOException {
        try {
            channel.basicQos(prefetch);
            channel.basicConsume(lane.name(), false, new Receiver());
            return this;
        } catch (IOException | ShutdownSignalException e) {
            close();
            throw new IOException(e);
        }
    }

    /** False once the broker has cancelled the consumer or the channel has closed. Nothing can be settled then. */
    public boolean isOpen() {
        return !ended && channel.isOpen();
    }

    /** Whether deliveries were dropped to stay within the byte budget, and all that came before them are settled. */
    public synchronized boolean drainedAfterOverflow() {
        return overflowed && unsettled == 0;
    }

    public synchronized int unsettled() {
        return unsettled;
    }

    /** The oldest delivery that has not been taken. */
    public synchronized @Nullable Received peek() {
        return buffer.peek();
    }

    /** Waits until that many deliveries are there to take, or for that long. */
    public synchronized void await(int deliveries, Duration patience) throws InterruptedException {
        awaited = deliveries;
        long deadline = System.nanoTime() + patience.toNanos();
        for (long left = patience.toNanos();
                buffer.size() < deliveries && !ended && left > 0;
                left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    public synchronized List<Received> take(int most, long mostBytes) {
        List<Received> taken = new ArrayList<>(Math.min(most, buffer.size()));
        for (long size = 0; !buffer.isEmpty() && taken.size() < most && size < mostBytes; ) {
            Received next = buffer.remove();
            taken.add(next);
            size += next.weight();
        }
        return taken;
    }

    /** One ack for them all. Every delivery before the last of these must be among them, or be settled already. */
    public void ackThrough(List<Received> deliveries) {
        if (!deliveries.isEmpty()) {
            settle(
                    deliveries,
                    () -> channel.basicAck(deliveries.get(deliveries.size() - 1).tag(), deliveries.size() > 1));
        }
    }

    public void nack(Received delivery, boolean requeue) {
        settle(List.of(delivery), () -> channel.basicNack(delivery.tag(), false, requeue));
    }

    /** Rejects the delivery that is arriving and cannot be read. Its tag is known, as a channel counts them from 1. */
    void rejectIncoming() {
        settle(List.of(), () -> channel.basicNack(lastTag + 1, false, false));
    }

    /** Returns all that is unsettled to the queue, in order. */
    public void close() {
        synchronized (this) {
            ended = true;
            buffer.clear();
            budget.release(bytes);
            bytes = 0;
            unsettled = 0;
        }
        BrokerErrors.discard(channel);
        afterClose.run();
    }

    private interface Reply {
        void send() throws IOException;
    }

    private void settle(List<Received> deliveries, Reply reply) {
        // Released first, as the reply makes the broker send more.
        synchronized (this) {
            for (Received delivery : deliveries) {
                bytes -= delivery.weight();
                budget.release(delivery.weight());
            }
            unsettled -= deliveries.size();
        }
        try {
            reply.send();
        } catch (IOException | ShutdownSignalException lost) {
            // The broker delivers them again, and the inbox or the held row says that they are done.
            end();
        }
    }

    private synchronized void receive(Received delivery) {
        if (ended || overflowed) {
            return;
        }
        // One delivery is always let in, so that a queue is never starved by the others.
        if (budget.reserve(delivery.weight(), unsettled == 0)) {
            bytes += delivery.weight();
            unsettled++;
            buffer.add(delivery);
            if (buffer.size() == awaited) {
                notifyAll();
            }
        } else {
            overflowed = true;
        }
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    private final class Receiver extends DefaultConsumer {
        Receiver() {
            super(channel);
        }

        @Override
        public void handleDelivery(
                String consumerTag, com.rabbitmq.client.Envelope route, AMQP.BasicProperties properties, byte[] body) {
            lastTag = route.getDeliveryTag();
            Envelope envelope = new Envelope(route.getExchange(), route.getRoutingKey(), properties, body);
            receive(new Received(route.getDeliveryTag(), route.isRedeliver(), envelope, System.nanoTime()));
        }

        @Override
        public void handleCancel(String consumerTag) {
            end();
        }

        @Override
        public void handleShutdownSignal(String consumerTag, ShutdownSignalException signal) {
            end();
        }
    }
}
