package dev.warren.handler.email;

import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.mail.internet.InternetAddress;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who has received a mail and who was refused permanently, over all its attempts. */
final class RecipientProgress {
    private final Set<String> delivered = new LinkedHashSet<>();
    private final Map<String, String> refused = new LinkedHashMap<>();
    private final Map<String, String> refusedBefore = new LinkedHashMap<>();

    RecipientProgress(@Nullable String stored) {
        if (stored != null) {
            JsonObject json = JsonText.parse(stored).asJsonObject();
            delivered.addAll(json.getJsonArray("served").getValuesAs(JsonString::getString));
            refused.putAll(JsonText.strings(json.getOrDefault("refused", JsonValue.EMPTY_JSON_OBJECT)));
            refusedBefore.putAll(JsonText.strings(json.getOrDefault("refusedBefore", JsonValue.EMPTY_JSON_OBJECT)));
        }
    }

    List<InternetAddress> waiting(List<InternetAddress> recipients) {
        return recipients.stream()
                .filter(one -> !delivered.contains(Addresses.key(one)) && !refused.containsKey(Addresses.key(one)))
                .toList();
    }

    void delivered(InternetAddress recipient) {
        delivered.add(Addresses.key(recipient));
    }

    void refused(InternetAddress recipient, String reply) {
        refused.put(Addresses.key(recipient), reply);
    }

    /** The reply for each of these that was refused. An edited replay may have dropped some. */
    Map<String, String> refusedAmong(List<InternetAddress> recipients) {
        Map<String, String> among = new LinkedHashMap<>(refused);
        among.keySet().retainAll(recipients.stream().map(Addresses::key).collect(Collectors.toSet()));
        return among;
    }

    /** A successful attempt stores no progress, so {@code handled} says that all who are named have it. */
    List<Recipient> results(List<String> named, boolean handled) {
        if (handled) {
            delivered.addAll(named);
        }
        Map<String, String> refusals = allRefusals();
        Set<String> current = Set.copyOf(named);
        return Stream.of(named, delivered, refusals.keySet())
                .flatMap(Collection::stream)
                .distinct()
                .map(address -> new Recipient(
                        address,
                        delivered.contains(address),
                        refusals.get(address),
                        current.contains(address) && !delivered.contains(address) && !refused.containsKey(address)))
                .toList();
    }

    String forRetry() {
        return stored(refused, refusedBefore);
    }

    /** Keeps the refusals only to show them, so that a replay asks again. */
    String forDeadLetter() {
        return stored(Map.of(), allRefusals());
    }

    private Map<String, String> allRefusals() {
        Map<String, String> all = new LinkedHashMap<>(refusedBefore);
        all.putAll(refused);
        all.keySet().removeAll(delivered);
        return all;
    }

    private String stored(Map<String, String> refusals, Map<String, String> earlier) {
        return JsonText.PROVIDER
                .createObjectBuilder(Map.of("served", delivered, "refused", refusals, "refusedBefore", earlier))
                .build()
                .toString();
    }
}
