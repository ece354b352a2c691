package dev.warren.handler.email;

import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.mail.internet.InternetAddress;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who has received a mail and who was refused permanently, over all its attempts. */
final class RecipientProgress {
    private final Set<String> served = new LinkedHashSet<>();
    private final Map<String, String> refused = new LinkedHashMap<>();

    RecipientProgress(@Nullable String stored) {
        if (stored != null) {
            JsonObject json = JsonText.parse(stored).asJsonObject();
            served.addAll(json.getJsonArray("served").getValuesAs(JsonString::getString));
            json.getJsonObject("refused")
                    .forEach((address, reply) -> refused.put(address, ((JsonString) reply).getString()));
        }
    }

    List<InternetAddress> waiting(List<InternetAddress> recipients) {
        return recipients.stream()
                .filter(one -> !served.contains(Addresses.key(one)) && !refused.containsKey(Addresses.key(one)))
                .toList();
    }

    void served(InternetAddress recipient) {
        served.add(Addresses.key(recipient));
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

    String forRetry() {
        return stored(refused);
    }

    /** Forgets the refusals, so that a replay asks again. */
    String forDeadLetter() {
        return stored(Map.of());
    }

    private String stored(Map<String, String> refusals) {
        return JsonText.PROVIDER
                .createObjectBuilder(Map.of("served", served, "refused", refusals))
                .build()
                .toString();
    }
}
