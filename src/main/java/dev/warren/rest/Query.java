package dev.warren.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** A request's query parameters. One that is unknown or repeated is refused, since a typo must not change the meaning. */
final class Query {
    private Query() {}

    /** Reads the query alone: the servlet's own parameters would include, and use up, a form-encoded body. */
    static Map<String, String> of(HttpServletRequest request, String... known) {
        String query = request.getQueryString();
        if (query == null) {
            return Map.of();
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String name = decode(parts[0]);
            if (!pair.isEmpty() && !Arrays.asList(known).contains(name)) {
                throw Problem.invalid("The query parameter \"" + name + "\" is unknown. "
                        + (known.length == 0
                                ? "This request takes none."
                                : "There are: " + String.join(", ", known) + "."));
            }
            if (!pair.isEmpty() && parameters.put(name, parts.length == 1 ? "" : decode(parts[1])) != null) {
                throw Problem.invalid("The query parameter \"" + name + "\" is given twice.");
            }
        }
        return parameters;
    }

    static boolean flag(Map<String, String> parameters, String name) {
        String value = parameters.getOrDefault(name, "false").strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw Problem.invalid("The query parameter \"" + name + "\" must be true or false.");
        }
        return Boolean.parseBoolean(value);
    }

    private static String decode(String text) {
        try {
            return UTF_8.newDecoder()
                    .decode(ISO_8859_1.encode(URLDecoder.decode(text, ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw Problem.invalid("The query is not UTF-8.");
        } catch (IllegalArgumentException e) {
            throw Problem.invalid("The query has a % that is not followed by two hex digits.");
        }
    }
}
