package dev.warren.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import dev.warren.config.BrokerUri;
import dev.warren.message.JsonText;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.TimeoutException;

/** A virtual host of one test's own, with a plain client and the management API. */
public final class TestBroker implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final BrokerUri node;
    private final URI management;
    private final String virtualHost = "test-" + UUID.randomUUID();
    private Connection connection;

    /** On the RabbitMQ that {@code ./warren test} started. */
    public TestBroker() {
        this(Waiting.setting("WARREN_TEST_BROKER_URI"), Waiting.setting("WARREN_TEST_MANAGEMENT_URI"));
    }

    public TestBroker(String nodeUri, String managementUri) {
        node = BrokerUri.parse(nodeUri).orElseThrow();
        management = URI.create(managementUri);
        createVirtualHost();
    }

    public void createVirtualHost() {
        manage("PUT", "vhosts/" + virtualHost, "{}");
        permit(node.user());
    }

    public void permit(String user) {
        manage(
                "PUT",
                "permissions/" + virtualHost + "/" + user,
                "{\"configure\":\".*\",\"write\":\".*\",\"read\":\".*\"}");
    }

    public String virtualHost() {
        return virtualHost;
    }

    public int port() {
        return node.port();
    }

    public String uri() {
        return uriVia(port());
    }

    /** The same virtual host through a proxy's port, or on another node. */
    public String uriVia(int port) {
        return "amqp://" + node.user() + ":" + node.password() + "@" + node.host() + ":" + port + "/" + virtualHost;
    }

    public URI managementUri() {
        return management;
    }

    public ConnectionFactory factory() {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(node.host());
        factory.setPort(node.port());
        factory.setUsername(node.user());
        factory.setPassword(node.password());
        factory.setVirtualHost(virtualHost);
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    public interface ChannelWork<T> {
        T on(Channel channel) throws Exception;
    }

    /** Runs the work on a channel of its own. */
    public <T> T with(ChannelWork<T> work) {
        try {
            Channel channel = connection().createChannel();
            try {
                return work.on(channel);
            } finally {
                channel.abort();
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Publishes as another producer would, and waits for the confirm. */
    public void publish(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body) {
        with(channel -> {
            channel.confirmSelect();
            channel.basicPublish(exchange, routingKey, properties, body);
            channel.waitForConfirmsOrDie(60_000);
            return null;
        });
    }

    public void publish(String queue, String id, String body) {
        publish("", queue, persistent().messageId(id).build(), body.getBytes(UTF_8));
    }

    public static AMQP.BasicProperties.Builder persistent() {
        return new AMQP.BasicProperties.Builder().deliveryMode(2);
    }

    public int ready(String queue) {
        return with(channel -> channel.queueDeclarePassive(queue).getMessageCount());
    }

    public int consumers(String queue) {
        return with(channel -> channel.queueDeclarePassive(queue).getConsumerCount());
    }

    /** Removes and returns the next message, or null. */
    public GetResponse take(String queue) {
        return with(channel -> channel.basicGet(queue, true));
    }

    /** Calls the management API with a path under {@code /api/}. The body may be null. */
    public JsonValue manage(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://" + management.getHost() + ":" + management.getPort() + "/api/" + path))
                .header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(management.getUserInfo().getBytes(UTF_8)))
                .header("Content-Type", "application/json")
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() >= 300) {
                throw new IllegalStateException(
                        method + " " + path + ": " + response.statusCode() + " " + response.body());
            }
            return response.body().isBlank() ? JsonValue.NULL : JsonText.parse(response.body());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private synchronized Connection connection() throws IOException, TimeoutException {
        if (connection == null || !connection.isOpen()) {
            connection = factory().newConnection("test");
        }
        return connection;
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            connection.abort(1000);
        }
        manage("DELETE", "vhosts/" + virtualHost, null);
    }
}
