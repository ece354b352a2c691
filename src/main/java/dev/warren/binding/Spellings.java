package dev.warren.binding;

import dev.warren.message.Texts;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a field or enum constant under another spelling: {@code order_id}, {@code Order-ID} and {@code orderId} are one. */
final class Spellings {
    private final Set<String> exact;
    private final Map<String, List<String>> byKey;

    Spellings(Collection<String> names) {
        exact = new HashSet<>(names);
        byKey = names.stream().sorted().collect(Collectors.groupingBy(Spellings::key));
    }

    /** The name that is meant, or null if there is none. Throws {@link Mismatch} if there are several. */
    @Nullable
    String resolve(String given) {
        if (exact.contains(given)) {
            return given;
        }
        List<String> names = byKey.getOrDefault(key(given), List.of());
        if (names.size() > 1) {
            throw new Mismatch("could mean " + String.join(" or ", names) + ".");
        }
        return names.isEmpty() ? null : names.get(0);
    }

    /** A leading underscore stays, as it marks metadata such as {@code _id} and {@code _type}. */
    private static String key(String name) {
        String lower = Texts.lowerCase(name.strip());
        String joined = lower.replace("_", "").replace("-", "").replace(" ", "");
        return lower.startsWith("_") ? "_" + joined : joined;
    }
}
