package dev.warren.doctor;

import dev.warren.config.Authority;
import dev.warren.config.Settings;
import dev.warren.telemetry.FailureLog;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.logging.Logger;

/** Finds the queues that an exchange and a routing key lead to, from the bindings that the management API lists. */
@Singleton
public class ExchangeRoutes {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private record Exchange(ApiObject details, List<ApiObject> bindings) {}

    private final ManagementClient client;
    private final String virtualHost;
    private final FailureLog failures = new FailureLog(Logger.getLogger(ExchangeRoutes.class.getName()));

    @Inject
    ExchangeRoutes(Settings settings) {
        this.client = new ManagementClient(settings);
        this.virtualHost = Authority.encode(settings.brokers().get(0).virtualHost());
    }

    /**
     * A function of exchange and routing key that reads each exchange once. It returns every queue that may get such a
     * message, or none if the broker does not say.
     */
    public BiFunction<String, String, Set<String>> asOfNow() {
        ManagementReader api = new ManagementReader(client, TIMEOUT);
        Map<String, Exchange> known = new HashMap<>();
        return (exchange, key) -> {
            try {
                return queues(api, known, exchange, key);
            } catch (ManagementException e) {
                failures.log("The queue in which a dead letter failed cannot be looked up", e.why(), null);
                return Set.of();
            }
        };
    }

    private Set<String> queues(ManagementReader api, Map<String, Exchange> known, String first, String key)
            throws ManagementException {
        Set<String> queues = new HashSet<>();
        Set<String> visited = new HashSet<>();
        Deque<String> next = new ArrayDeque<>(List.of(first));
        while (!next.isEmpty()) {
            String name = next.pop();
            if (name.isEmpty() || !visited.add(name)) {
                continue;
            }
            Exchange exchange = known.get(name);
            if (exchange == null) {
                String path = "exchanges/" + virtualHost + "/" + Authority.encode(name);
                exchange = new Exchange(api.object(path, "type"), api.list(path + "/bindings/source"));
                known.put(name, exchange);
            }
            String type = exchange.details().text("type");
            List<ApiObject> matching = exchange.bindings().stream()
                    .filter(binding -> mayMatch(type, binding.text("routing_key"), key))
                    .toList();
            matching.forEach(binding -> (binding.text("destination_type").equals("queue") ? queues : next)
                    .add(binding.text("destination")));
            if (matching.isEmpty() || !List.of("direct", "topic", "fanout").contains(type)) {
                next.add(exchange.details().text("arguments.alternate-exchange"));
            }
        }
        return queues;
    }

    static boolean mayMatch(String exchangeType, String pattern, String key) {
        return switch (exchangeType) {
            case "direct" -> pattern.equals(key);
            case "topic" -> matchesTopic(words(pattern), words(key));
            default -> true;
        };
    }

    private static boolean matchesTopic(List<String> pattern, List<String> key) {
        // How many words of the key the pattern so far can have matched.
        BitSet counts = new BitSet();
        counts.set(0);
        for (String part : pattern) {
            BitSet after = new BitSet();
            counts.stream().forEach(count -> {
                if (part.equals("#")) {
                    after.set(count, key.size() + 1);
                } else if (count < key.size() && (part.equals("*") || part.equals(key.get(count)))) {
                    after.set(count + 1);
                }
            });
            counts = after;
        }
        return counts.get(key.size());
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\\.", -1));
    }
}
