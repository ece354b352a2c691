package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Addresses of the console's pages. Names and ids go in the query, where any character is safe. */
final class Link {
    static final String ROOT = "/console";

    private Link() {}

    /** Parameters are given as name, value, name, value. An empty value is left out. */
    static String to(String path, @Nullable Object... parameters) {
        Map<String, String> named = new LinkedHashMap<>();
        for (int i = 0; i < parameters.length; i += 2) {
            named.put(String.valueOf(parameters[i]), Objects.toString(parameters[i + 1], ""));
        }
        return with(path, named);
    }

    static String with(String path, Map<String, String> parameters) {
        String query = parameters.entrySet().stream()
                .filter(parameter -> !parameter.getValue().isEmpty())
                .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        return ROOT + path + (query.isEmpty() ? "" : "?" + query);
    }

    static String queue(String name) {
        return to("/queue", "name", name);
    }

    static String deadLetter(UUID id) {
        return to("/dead-letter", "id", id);
    }

    static String job(@Nullable UUID id) {
        return to("/job", "id", id);
    }

    static String message(String queue, String id) {
        return to("/message", "queue", queue, "id", id);
    }
}
