package dev.warren.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import dev.warren.testing.TestBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Clients in one virtual host, some of which keep working until they are told to stop. */
final class TestClients implements AutoCloseable {
    interface Work {
        void run() throws Exception;
    }

    final TestBroker broker;
    private final List<Connection> connections = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();
    private final List<Exception> failures = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService loops = Executors.newScheduledThreadPool(4);

    TestClients(TestBroker broker) {
        this.broker = broker;
    }

    Connection connect(String name) throws Exception {
        Connection connection = broker.factory().newConnection(name);
        connections.add(connection);
        return connection;
    }

    Channel client(String name) throws Exception {
        return connect(name).createChannel();
    }

    Channel confirming(String name) throws Exception {
        Channel channel = client(name);
        channel.confirmSelect();
        return channel;
    }

    /** Runs a script that gets the broker's URI. */
    void python(String script) throws IOException {
        processes.add(new ProcessBuilder(System.getenv("WARREN_TEST_PYTHON"), "-c", script, broker.uri())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
    }

    String queue(String name, Map<String, Object> arguments) {
        return broker.with(channel ->
                channel.queueDeclare(name, true, false, false, arguments).getQueue());
    }

    void policy(String queue, String definition) {
        broker.manage(
                "PUT",
                "policies/" + broker.virtualHost() + "/" + queue,
                "{\"pattern\":\"^" + queue + "$\",\"definition\":" + definition + "}");
    }

    void every(int millis, Work work) {
        Future<?> unused = loops.scheduleWithFixedDelay(
                () -> {
                    try {
                        work.run();
                    } catch (Exception e) {
                        failures.add(e);
                    }
                },
                0,
                millis,
                TimeUnit.MILLISECONDS);
    }

    static void publish(Channel channel, String queue, int count, int bytes) throws IOException {
        for (int i = 0; i < count; i++) {
            channel.basicPublish("", queue, true, TestBroker.persistent().build(), new byte[bytes]);
        }
    }

    /** Takes messages and never acks them. */
    static void hold(Channel channel, String queue, int prefetch) throws IOException {
        channel.basicQos(prefetch);
        channel.basicConsume(queue, false, new DefaultConsumer(channel));
    }

    static void work(Channel channel, String queue, int prefetch) throws IOException {
        channel.basicQos(prefetch);
        channel.basicConsume(
                queue,
                false,
                (tag, message) -> channel.basicAck(message.getEnvelope().getDeliveryTag(), false),
                tag -> {});
    }

    void stop() throws InterruptedException {
        loops.shutdown();
        assertThat(loops.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(failures).isEmpty();
    }

    @Override
    public void close() {
        loops.shutdownNow();
        processes.forEach(Process::destroy);
        connections.forEach(connection -> connection.abort(1000));
    }
}
