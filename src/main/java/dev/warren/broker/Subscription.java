package dev.warren.broker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.message.Envelope;
import java.io.IOException;
import java.util.function.Consumer;

/** One consumer with manual acks, on a channel of its own, whose deliveries count against the instance's heap budget. */
public final class Subscription {
    private final Subscriptions budget;
    private final Channel channel;
    private final int prefetch;
    private final Runnable afterClose;
    private final AckBuffer acks;
    private volatile Consumer<UnackedDelivery> receiver = any -> {};
    private volatile String consumerTag = "";
    private long heldBytes;
    private long largestBytes;
    private boolean overflowed;
    private volatile long lastTag;
    private volatile boolean cancelled;

    Subscription(Subscriptions budget, Channel channel, int prefetch, Runnable afterClose) {
        this.budget = budget;
        this.channel = channel;
        this.prefetch = prefetch;
        this.afterClose = afterClose;
        this.acks = new AckBuffer(channel, prefetch, this::release, System::nanoTime);
    }

    /** The receiver is called on the connection's reader, so it must not block. */
    Subscription start(BrokerQueue queue, Consumer<UnackedDelivery> receiver) throws IOException {
        try {
            this.receiver = receiver;
            consume(queue, prefetch);
            return this;
        } catch (IOException | ShutdownSignalException e) {
            close();
            throw new IOException(e);
        }
    }

    /**
     * Replaces the consumer on the same channel, so that what has arrived is not returned. A quorum queue does return
     * what is still on its way inside the broker. The new consumer comes first, or an auto-delete queue would go. Not for
     * an ordered queue, where another instance would become the active consumer.
     */
    public void changePrefetch(BrokerQueue queue, int changed) {
        String replaced = consumerTag;
        try {
            consume(queue, changed);
            channel.basicCancel(replaced);
        } catch (IOException | ShutdownSignalException lost) {
            cancelled = true;
        }
    }

    private void consume(BrokerQueue queue, int count) throws IOException {
        acks.setPrefetch(count);
        channel.basicQos(count);
        consumerTag = channel.basicConsume(queue.name(), false, new Listener());
    }

    /** False once the broker has cancelled the consumer or the channel has closed. */
    public boolean isOpen() {
        return !cancelled && channel.isOpen();
    }

    /** Whether deliveries were dropped to stay within the budget. Only closing the channel brings them back. */
    public synchronized boolean overflowed() {
        return overflowed;
    }

    public synchronized long heldBytes() {
        return heldBytes;
    }

    public int unacked() {
        return acks.unacked();
    }

    /** The heap that the largest delivery since the last call took, or would have taken. */
    public synchronized long takeLargestBytes() {
        long largest = largestBytes;
        largestBytes = 0;
        return largest;
    }

    /** See {@link AckBuffer#flush}. */
    public void flushAcks(boolean idle) {
        acks.flush(idle);
    }

    public void flushAllAcks() {
        acks.flushAll();
    }

    /** Passes on no more deliveries. Those that are being handled can still be settled. */
    public void retire() {
        acks.retire();
    }

    /** The same, but this delivery and those before it are still to be handled. */
    public void retireAfter(UnackedDelivery last) {
        acks.retireAfter(last.tag());
    }

    public boolean isRetired() {
        return !acks.isCurrent(Long.MAX_VALUE);
    }

    /** Acks what is settled, and returns the rest to the queue, in order. */
    public void close() {
        retire();
        acks.flushAll();
        release(Long.MAX_VALUE);
        BrokerErrors.closeQuietly(channel);
        afterClose.run();
    }

    /** Rejects the delivery that is arriving and cannot be read. Its tag is known, as a channel counts them from 1. */
    void rejectIncoming() {
        acks.nack(lastTag + 1, false);
    }

    private synchronized boolean admit(UnackedDelivery delivery) {
        largestBytes = Math.max(largestBytes, delivery.heapBytes());
        if (overflowed || isRetired()) {
            return false;
        }
        // One delivery is always let in, so that a queue is never starved by the others.
        overflowed = !budget.reserve(delivery.heapBytes(), heldBytes == 0);
        if (!overflowed) {
            heldBytes += delivery.heapBytes();
            acks.add(delivery);
        }
        return !overflowed;
    }

    private synchronized void release(long bytes) {
        long released = Math.min(bytes, heldBytes);
        heldBytes -= released;
        budget.release(released);
    }

    private final class Listener extends DefaultConsumer {
        Listener() {
            super(channel);
        }

        @Override
        public void handleDelivery(
                String tag, com.rabbitmq.client.Envelope route, AMQP.BasicProperties properties, byte[] body) {
            lastTag = route.getDeliveryTag();
            Envelope envelope = new Envelope(route.getExchange(), route.getRoutingKey(), properties, body);
            UnackedDelivery delivery =
                    new UnackedDelivery(acks, route.getDeliveryTag(), route.isRedeliver(), envelope, System.nanoTime());
            if (admit(delivery)) {
                receiver.accept(delivery);
            }
        }

        @Override
        public void handleCancel(String tag) {
            cancelled = true;
        }
    }
}
