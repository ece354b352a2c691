package dev.warren.doctor;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the connection behind a channel or a consumer, so that a client gets one finding for all of them. */
final class ClientIndex {
    /** A connection with some of its channels or consumers. */
    record Client(String subject, ApiObject connection, List<ApiObject> parts) {
        long sum(String counter) {
            return parts.stream().mapToLong(part -> part.count(counter)).sum();
        }

        double rate(String counter) {
            return parts.stream().mapToDouble(part -> part.rate(counter)).sum();
        }
    }

    private final Map<String, ApiObject> connections = new HashMap<>();

    ClientIndex(BrokerSnapshot broker) {
        broker.connections().items().forEach(connection -> connections.put(connection.name(), connection));
    }

    /**
     * The broker samples a channel's settings as it opens, before the client has made any, and again only when it idles
     * or some seconds have passed. Its counters are live all the while.
     */
    static boolean isTooNewToJudge(ApiObject channel) {
        return !channel.has("idle_since") && channel.rate("reductions") == 0;
    }

    List<Client> ofChannels(List<ApiObject> channels, Predicate<ApiObject> wanted) {
        return group(channels.stream().filter(wanted), "connection_details.name", "vhost");
    }

    List<Client> ofConsumers(List<ApiObject> consumers, Predicate<ApiObject> wanted) {
        return group(consumers.stream().filter(wanted), "channel_details.connection_name", "queue.vhost");
    }

    private List<Client> group(Stream<ApiObject> parts, String connectionName, String virtualHost) {
        Map<String, Client> clients = new TreeMap<>();
        parts.forEach(part -> {
            String name = part.text(connectionName);
            ApiObject connection = connections.get(name);
            // The lists are read one after another, so a connection can be missing from its own.
            String subject = connection != null
                    ? FindingText.client(connection)
                    : "client in " + FindingText.virtualHost(part.text(virtualHost)) + " (connection "
                            + FindingText.quoted(name) + ")";
            clients.computeIfAbsent(
                            subject,
                            key -> new Client(
                                    key,
                                    requireNonNullElse(connection, new ApiObject(JsonValue.NULL)),
                                    new ArrayList<>()))
                    .parts()
                    .add(part);
        });
        return List.copyOf(clients.values());
    }
}
