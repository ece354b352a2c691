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
final class ConfirmChannel {
    private static final Confirm REFUSED =
            new Confirm(PublishStatus.QUEUE_FULL, "A queue refused the message: it is full, or has no leader now.");

    private record Route(
            String exchange, String routingKey, @Nullable String messageId) {}

    private record Pending(Route route, CompletableFuture<Confirm> answer) {}

    private final Channel channel;
    private final ConcurrentSkipListMap<Long, Pending> pending = new ConcurrentSkipListMap<>();
    private final Set<Route> returned = ConcurrentHashMap.newKeySet();

    ConfirmChannel(Channel channel) throws IOException {
        this.channel = channel;
        channel.addReturnListener((Return back) -> returned.add(new Route(
                back.getExchange(), back.getRoutingKey(), back.getProperties().getMessageId())));
        channel.addConfirmListener(
                (sequence, multiple) -> answer(sequence, multiple, true),
                (sequence, multiple) -> answer(sequence, multiple, false));
        channel.addShutdownListener(this::closed);
        channel.confirmSelect();
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    /** Whether the broker closed the channel over one of its messages, without saying which. */
    boolean refusedSomeMessage() {
        ShutdownSignalException signal = channel.getCloseReason();
        return signal != null && BrokerErrors.channelCode(signal) == AMQP.PRECONDITION_FAILED;
    }

    /** Forgets the last user's messages, so that a late answer to one of them is not taken for the next user's. */
    void reset() {
        pending.clear();
        returned.clear();
    }

    CompletableFuture<Confirm> publish(Envelope message) {
        CompletableFuture<Confirm> answer = new CompletableFuture<>();
        long sequence = channel.getNextPublishSeqNo();
        Route route = new Route(
                message.exchange(), message.routingKey(), message.properties().getMessageId());
        pending.put(sequence, new Pending(route, answer));
        try {
            channel.basicPublish(message.exchange(), message.routingKey(), true, message.properties(), message.body());
            return answer;
        } catch (IllegalArgumentException e) {
            answer.complete(new Confirm(PublishStatus.INVALID, Texts.reason(e)));
        } catch (AlreadyClosedException e) {
            answer.complete(
                    BrokerErrors.channelCode(e) == AMQP.NOT_FOUND
                            ? noExchange(route)
                            : new Confirm(
                                    PublishStatus.NOT_SENT,
                                    "The broker closed the channel: " + BrokerErrors.describe(e)));
        } catch (IOException e) {
            answer.complete(unconfirmed(e));
        }
        pending.remove(sequence);
        return answer;
    }

    private void answer(long sequence, boolean multiple, boolean acked) {
        Map<Long, Pending> answered = pending.subMap(multiple ? 0 : sequence, true, sequence, true);
        for (Iterator<Pending> each = answered.values().iterator(); each.hasNext(); ) {
            Pending message = each.next();
            each.remove();
            // An unroutable message is returned first, and then acked like any other.
            boolean unroutable = !returned.isEmpty() && returned.contains(message.route());
            message.answer().complete(unroutable ? unroutable(message.route()) : acked ? Confirm.ACCEPTED : REFUSED);
        }
    }

    /** One user's messages all go to one exchange, so what the broker says of that exchange holds for each. */
    private void closed(ShutdownSignalException signal) {
        String reply = BrokerErrors.describe(signal);
        for (Pending message : pending.values()) {
            message.answer()
                    .complete(
                            switch (BrokerErrors.channelCode(signal)) {
                                case AMQP.NOT_FOUND -> noExchange(message.route());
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

    private static Confirm noExchange(Route route) {
        return new Confirm(PublishStatus.NO_EXCHANGE, "There is no exchange named \"" + route.exchange() + "\".");
    }

    private static Confirm unroutable(Route route) {
        return new Confirm(
                PublishStatus.UNROUTABLE,
                route.exchange().isEmpty()
                        ? "There is no queue named \"" + route.routingKey() + "\"."
                        : "No queue is bound to the exchange \"" + route.exchange() + "\" for the routing key \""
                                + route.routingKey() + "\".");
    }

    private static Confirm unconfirmed(Throwable cause) {
        return new Confirm(
                PublishStatus.UNCONFIRMED,
                "The connection ended before the broker confirmed: " + BrokerErrors.describe(cause));
    }
}
