package dev.warren.config;

import dev.warren.config.QueueSettings.Binding;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The syntax of a queue's {@code bindings}. */
final class Bindings {
    private static final String KEY = "bindings";
    private static final String FORMAT =
            "a comma-separated list of exchange:pattern, such as shop:order.*, with no warren. exchange";

    /** The groups are the exchange and the pattern, with their quotes. An item with no colon has neither. */
    private static final Pattern ITEM =
            Pattern.compile("(?=[^,\\s])(?:(\"[^\"]+\"|[^:,]*+)\\s*:\\s*(\"[^\"]*\"(?=\\s*(?:,|$))|[^,]*)|[^,]+)");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final Pattern PLAIN_EXCHANGE = Pattern.compile("[^\"'\\\\]*");

    /** The broker takes * and # for wildcards only where they are a whole word. */
    private static final Pattern PLAIN_WORD = Pattern.compile("[*#]|[^*#:;|\"'\\\\\\s]*");

    private Bindings() {}

    static List<Binding> read(SettingsSection keys) {
        return items(keys)
                .map(item -> {
                    if (item.group(1) == null) {
                        throw keys.bad(KEY, FORMAT);
                    }
                    Binding binding = new Binding(unquote(item.group(1)), unquote(item.group(2)));
                    if (!Names.usable(binding.exchange()) || !Names.fitsShortString(binding.pattern())) {
                        throw keys.bad(KEY, FORMAT);
                    }
                    return binding;
                })
                .toList();
    }

    /** Refuses bindings that {@link #read} may take differently from their author. */
    static void refuseAmbiguous(SettingsSection keys) {
        for (MatchResult item : items(keys).toList()) {
            String exchange = item.group(1).strip();
            String pattern = item.group(2).strip();
            if (!(isQuoted(exchange) || PLAIN_EXCHANGE.matcher(exchange).matches())
                    || !(isQuoted(pattern)
                            || Stream.of(pattern.split("\\.")).allMatch(PLAIN_WORD.asMatchPredicate()))) {
                throw keys.bad(
                        KEY,
                        "unambiguous, which " + item.group().strip() + " is not. Separate bindings with commas, and use"
                                + " * and # as whole words between dots. To mean a colon, space or other such character,"
                                + " put the exchange or the pattern in double quotes:"
                                + " \"Shop.Contracts:OrderPlaced\":# or shop:\"urn:order\"");
            }
        }
    }

    static String format(String exchange, String pattern) {
        return quoteIfNeeded(exchange) + ":" + quoteIfNeeded(pattern);
    }

    private static String quoteIfNeeded(String part) {
        return part.matches("[\\w.-]+") ? part : '"' + part + '"';
    }

    private static Stream<MatchResult> items(SettingsSection keys) {
        return ITEM.matcher(keys.text(KEY).orElse("")).results();
    }

    private static boolean isQuoted(String part) {
        return QUOTED.matcher(part).matches();
    }

    private static String unquote(String part) {
        String text = part.strip();
        return isQuoted(text) ? text.substring(1, text.length() - 1) : text;
    }
}
