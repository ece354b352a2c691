package dev.warren.doctor;

import dev.warren.message.Texts;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Phrases for findings. Names come from other clients, so each is cut short and kept on one line. */
final class FindingText {
    private static final int MAX_NAMES = 5;

    private FindingText() {}

    static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String rate(double perSecond) {
        return number(Math.round(perSecond)) + "/s";
    }

    static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String quoted(String name) {
        return '"' + Texts.forLog(name) + '"';
    }

    static String unquoted(JsonValue value) {
        return value instanceof JsonString text ? text.getString() : value.toString();
    }

    /** The first few, and how many more. */
    static String firstFew(Collection<String> names) {
        return firstFew(names, FindingText::quoted);
    }

    static String firstFew(Collection<String> names, UnaryOperator<String> format) {
        Set<String> sorted = new TreeSet<>(names);
        return sorted.stream().limit(MAX_NAMES).map(format).collect(Collectors.joining(", "))
                + (sorted.size() > MAX_NAMES ? " and " + number(sorted.size() - MAX_NAMES) + " more" : "");
    }

    static String virtualHost(String name) {
        return "vhost " + quoted(name);
    }

    static String queue(ApiObject queue) {
        return "queue " + quoted(queue.name()) + " in " + virtualHost(queue.virtualHost());
    }

    static String client(ApiObject connection) {
        String name = connection.text("user_provided_name");
        return (name.isEmpty() ? "unnamed client" : "client " + quoted(name)) + " in "
                + virtualHost(connection.virtualHost()) + " (user " + quoted(connection.text("user")) + ", "
                + Texts.forLog(connection.name()) + ")";
    }
}
