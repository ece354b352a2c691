package dev.warren.broker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.PublishStatus;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** A channel in confirm mode, used by one thread at a time. Its listeners run on the connection's reader. */
public final class ConfirmChannel {
    private static final Confirm REFUSED =
            new Confirm(PublishStatus.QUEUE_FULL, "A queue refused the message: it is full, or has no leader now.");

    private record ReturnKey(
            String exchange, String routingKey, @Nullable String messageId) {}

    private record AwaitedConfirm(ReturnKey key, CompletableFuture<Confirm> confirm) {}

    private final Channel channel;
    private final ConcurrentSkipListMap<Long, AwaitedConfirm> pending = new ConcurrentSkipListMap<>();
    private final Set<ReturnKey> returned = ConcurrentHashMap.newKeySet();

    public ConfirmChannel(Channel channel) throws IOException {
        this.channel = channel;
        channel.addReturnListener((Return message) -> returned.add(new ReturnKey(
                message.getExchange(),
                message.getRoutingKey(),
                message.getProperties().getMessageId())));
        channel.addConfirmListener(
                (sequence, multiple) -> confirm(sequence, multiple, true),
                (sequence, multiple) -> confirm(sequence, multiple, false));
        channel.addShutdownListener(this::closed);
        channel.confirmSelect();
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    boolean awaitsConfirm() {
        return !pending.isEmpty();
    }

    void close() {
        BrokerErrors.closeQuietly(channel);
    }

    /** Whether the broker closed the channel over one of its messages, without saying which. */
    boolean refusedSomeMessage() {
        ShutdownSignalException signal = channel.getCloseReason();
        return signal != null && BrokerErrors.channelCode(signal) == AMQP.PRECONDITION_FAILED;
    }

    /** Forgets the last batch, so that a late confirm of one of its messages is not taken for the next batch's. */
    void reset() {
        pending.clear();
        returned.clear();
    }

    public CompletableFuture<Confirm> publish(Envelope message) {
        CompletableFuture<Confirm> confirm = new CompletableFuture<>();
        long sequence = channel.getNextPublishSeqNo();
        ReturnKey key = new ReturnKey(
                message.exchange(), message.routingKey(), message.properties().getMessageId());
        pending.put(sequence, new AwaitedConfirm(key, confirm));
        try {
            channel.basicPublish(message.exchange(), message.routingKey(), true, message.properties(), message.body());
            return confirm;
        } catch (IllegalArgumentException e) {
            confirm.complete(new Confirm(PublishStatus.INVALID, Texts.reason(e)));
        } catch (AlreadyClosedException e) {
            confirm.complete(
                    BrokerErrors.channelCode(e) == AMQP.NOT_FOUND
                            ? noExchange(key)
                            : new Confirm(
                                    PublishStatus.NOT_SENT,
                                    "The broker closed the channel: " + BrokerErrors.describe(e)));
        } catch (IOException e) {
            confirm.complete(unconfirmed(e));
        }
        pending.remove(sequence);
        return confirm;
    }

    private void confirm(long sequence, boolean multiple, boolean acked) {
        Map<Long, AwaitedConfirm> confirmed = pending.subMap(multiple ? 0 : sequence, true, sequence, true);
        for (Iterator<AwaitedConfirm> each = confirmed.values().iterator(); each.hasNext(); ) {
            AwaitedConfirm message = each.next();
            each.remove();
            // An unroutable message is returned first, and then acked like any other.
            boolean unroutable = !returned.isEmpty() && returned.contains(message.key());
            message.confirm().complete(unroutable ? unroutable(message.key()) : acked ? Confirm.ACCEPTED : REFUSED);
        }
    }

    /** The messages of a batch all go to one exchange, so what the broker says of that exchange holds for each. */
    private void closed(ShutdownSignalException signal) {
        String reply = BrokerErrors.describe(signal);
        for (AwaitedConfirm message : pending.values()) {
            message.confirm()
                    .complete(
                            switch (BrokerErrors.channelCode(signal)) {
                                case AMQP.NOT_FOUND -> noExchange(message.key());
                                case AMQP.ACCESS_REFUSED ->
                                    new Confirm(
                                            pending.size() == 1 ? PublishStatus.NOT_SENT : PublishStatus.UNCONFIRMED,
                                            "The broker refused Warren's account: " + reply);
                                case AMQP.PRECONDITION_FAILED ->
                                    new Confirm(
                                            reply.contains("message size")
                                                    ? PublishStatus.TOO_LARGE
                                                    : PublishStatus.INVALID,
                                            "The broker refused the message: " + reply);
                                default -> unconfirmed(signal);
                            });
        }
    }

    private static Confirm noExchange(ReturnKey key) {
        return new Confirm(PublishStatus.NO_EXCHANGE, "There is no exchange named \"" + key.exchange() + "\".");
    }

    private static Confirm unroutable(ReturnKey key) {
        return new Confirm(
                PublishStatus.UNROUTABLE,
                key.exchange().isEmpty()
                        ? "There is no queue named \"" + key.routingKey() + "\"."
                        : "No queue is bound to the exchange \"" + key.exchange() + "\" for the routing key \""
                                + key.routingKey() + "\".");
    }

    private static Confirm unconfirmed(Throwable cause) {
        return new Confirm(
                PublishStatus.UNCONFIRMED,
                "The connection ended before the broker confirmed: " + BrokerErrors.describe(cause));
    }
}
