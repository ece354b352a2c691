package dev.warren.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.chaos.MessageAudit.Reply;
import dev.warren.chaos.MessageBatch.Way;
import dev.warren.testing.Api;
import dev.warren.testing.TestBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** One producer's means of sending. It makes one try, and says how that went. */
final class ProducerClient implements AutoCloseable {
    static final String ACCEPTED = "accepted";

    /** Just over Warren's own publish time-out, so that its 504 is heard. */
    private static final int HTTP_PATIENCE_MILLIS = 11_000;

    private static final int AMQP_PATIENCE_MILLIS = 4_000;

    private final Cluster cluster;
    private final List<Integer> ports;
    private final ExecutorService threads;
    private final Consumer<Reply> replies;
    private int nextNode;
    private Connection connection;
    private Channel channel;
    private volatile boolean returned;

    ProducerClient(Cluster cluster, ExecutorService threads, Consumer<Reply> replies) {
        this.replies = replies;
        this.cluster = cluster;
        this.ports = cluster.ports();
        this.threads = threads;
    }

    /** Returns {@link #ACCEPTED}, or what came instead. An AMQP batch goes straight to the broker. */
    String send(MessageBatch batch, Api instance) throws InterruptedException {
        return batch.way().isHttp() ? overHttp(batch, instance.as("publisher")) : overAmqp(batch);
    }

    /** A request that is given up stays open, so a frozen instance acts on it long after its repeat. */
    private String overHttp(MessageBatch batch, Api api) throws InterruptedException {
        try {
            Api.Answer answer = threads.submit(() -> post(batch, api)).get(HTTP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            int status = answer.status();
            if (List.of(400, 401, 403, 413).contains(status)) {
                throw new IllegalStateException("No repeat can succeed after " + answer.text());
            }
            if (status == 200 || status == 422) {
                replies.accept(new Reply(batch.first().number(), status == 200 ? answer.text() : Reply.FAILED));
                return ACCEPTED;
            }
            // A request is repeated until it has its outcome.
            return status == 202 && batch.first().queue() != ChaosQueue.QUOTE ? ACCEPTED : "HTTP " + status;
        } catch (ExecutionException | TimeoutException e) {
            return "no HTTP answer";
        }
    }

    private static Api.Answer post(MessageBatch batch, Api api) {
        Message first = batch.first();
        String queue = "/api/queues/" + first.queue();
        if (batch.way() == Way.SINGLE) {
            List<String> headers = new ArrayList<>(List.of("Idempotency-Key", first.id()));
            if (first.key() != null) {
                headers.addAll(List.of("Warren-Key", first.key()));
            }
            if (first.queue() == ChaosQueue.QUOTE) {
                headers.addAll(List.of("Prefer", "wait=3"));
            }
            return api.post(queue + "/messages", first.body(), headers.toArray(String[]::new));
        }
        return api.post(
                queue + (batch.way() == Way.PACK ? "/batches?pack=true" : "/batches"),
                batch.messages().stream().map(ProducerClient::item).collect(joining("\n")));
    }

    private static String item(Message message) {
        String key = message.key() == null ? "" : ",\"key\":\"" + message.key() + "\"";
        return "{\"id\":\"" + message.id() + "\"" + key + ",\"body\":" + message.body() + "}";
    }

    private String overAmqp(MessageBatch batch) throws InterruptedException {
        try {
            if (channel == null) {
                connect();
            }
            returned = false;
            for (Message message : batch.messages()) {
                publish(message, batch.way() == Way.AMQP_TO_SHARDS && message.key() != null);
            }
            return channel.waitForConfirms(AMQP_PATIENCE_MILLIS) && !returned ? ACCEPTED : "AMQP refusal";
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            close();
            return "no AMQP confirm";
        }
    }

    private void publish(Message message, boolean toShards) throws IOException {
        AMQP.BasicProperties properties = TestBroker.persistent()
                .messageId(message.id())
                .replyTo(message.queue() == ChaosQueue.QUOTE ? ChaosQueue.REPLIES : null)
                .headers(message.key() == null ? null : Map.of("warren-key", message.key()))
                .build();
        channel.basicPublish(
                toShards ? message.queue() + ".shards" : "",
                toShards ? message.key() : message.queue().toString(),
                true,
                properties,
                message.body().getBytes(UTF_8));
    }

    private void connect() throws IOException, TimeoutException {
        ConnectionFactory factory = cluster.broker().factory();
        factory.setPort(ports.get(nextNode++ % ports.size()));
        factory.setChannelRpcTimeout(AMQP_PATIENCE_MILLIS);
        connection = factory.newConnection("chaos producer");
        channel = connection.createChannel();
        channel.addReturnListener(back -> returned = true);
        channel.confirmSelect();
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.abort(200);
        }
        connection = null;
        channel = null;
    }
}
