package dev.warren.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.message.Envelope;
import java.util.Objects;

/** An AMQP requester with a reply queue of its own. */
public record TestRequester(TestBroker broker, String name) {
    public static TestRequester on(TestBroker broker) {
        return new TestRequester(
                broker,
                broker.with(channel ->
                        channel.queueDeclare("", false, true, false, null).getQueue()));
    }

    public AMQP.BasicProperties.Builder properties(String id) {
        return TestBroker.persistent().messageId(id).replyTo(name).correlationId("for " + name);
    }

    public void ask(String queue, String id, String body) {
        send(queue, properties(id), body);
    }

    public void send(String queue, AMQP.BasicProperties.Builder properties, String body) {
        broker.publish("", queue, properties.build(), body.getBytes(UTF_8));
    }

    public Envelope next() {
        var reply = Waiting.patiently().until(() -> broker.take(name), Objects::nonNull);
        return new Envelope("", name, reply.getProps(), reply.getBody());
    }

    /** The text of the next reply, which must be of that kind and have this requester's correlation id. */
    public String next(String kind) {
        Envelope reply = next();
        assertThat(reply.header("warren-reply")).as(reply.text()).isEqualTo(kind);
        assertThat(reply.properties().getCorrelationId()).isEqualTo("for " + name);
        return reply.text();
    }

    public int waiting() {
        return broker.ready(name);
    }
}
