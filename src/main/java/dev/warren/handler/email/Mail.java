package dev.warren.handler.email;

import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonValue;
import jakarta.mail.internet.InternetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A message's body, checked. A text that was left out is empty. */
record Mail(
        List<InternetAddress> to,
        List<InternetAddress> cc,
        List<InternetAddress> bcc,
        List<InternetAddress> replyTo,
        String subject,
        String text,
        String html,
        Map<String, String> headers,
        List<Attachment> attachments) {

    private static final int MOST_ITEMS = 1000;
    private static final int LONGEST_HEADER = 10_000;
    private static final Pattern HEADER_NAME = Pattern.compile("[!-9;-~]{1,76}");
    private static final Pattern OWN_HEADER = Pattern.compile(
            "(?i)from|sender|to|cc|bcc|reply-to|subject|date|message-id|mime-version|return-path|resent-.*|content-(?!language$).*");

    /** Throws {@link UnreadableMessage} for anything that is not as the manual describes. */
    static Mail read(JsonValue body) {
        Fields fields = new Fields("", body)
                .only("to", "cc", "bcc", "replyTo", "subject", "text", "html", "headers", "attachments");
        Mail mail = new Mail(
                addresses(fields, "to"),
                addresses(fields, "cc"),
                addresses(fields, "bcc"),
                addresses(fields, "replyTo"),
                headerText(fields, "subject"),
                fields.text("text").orElse(""),
                fields.text("html").orElse(""),
                headers(new Fields("headers", fields.value("headers").orElse(JsonValue.EMPTY_JSON_OBJECT))),
                few("attachments", fields.list("attachments")).stream()
                        .map(Attachment::read)
                        .toList());
        if (mail.recipients().isEmpty()) {
            throw new UnreadableMessage("The mail has no recipient: give \"to\", \"cc\" or \"bcc\".");
        }
        if (mail.subject.isEmpty() && mail.text.isEmpty() && mail.html.isEmpty() && mail.attachments.isEmpty()) {
            throw new UnreadableMessage("The mail is empty: give \"subject\", \"text\", \"html\" or \"attachments\".");
        }
        return mail;
    }

    /** Each one once, however often it is named. */
    List<InternetAddress> recipients() {
        Map<String, InternetAddress> distinct = new LinkedHashMap<>();
        Stream.of(to, cc, bcc).flatMap(List::stream).forEach(one -> distinct.putIfAbsent(Addresses.key(one), one));
        return List.copyOf(distinct.values());
    }

    private static List<InternetAddress> addresses(Fields fields, String name) {
        List<InternetAddress> addresses = new ArrayList<>();
        for (JsonValue value : fields.list(name)) {
            addresses.addAll(Addresses.parse(name, Fields.text(name, value)));
            few(name, addresses);
        }
        return addresses;
    }

    private static Map<String, String> headers(Fields fields) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String name : few("headers", fields.names())) {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw Fields.wrong(
                        fields.path(name), "is not a header name: up to 76 ASCII characters, with no space or colon");
            }
            if (OWN_HEADER.matcher(name).matches()) {
                throw Fields.wrong(
                        fields.path(name),
                        "is not allowed: Warren sets the sender, recipients, subject, date, id and structure");
            }
            if (fields.value(name).isPresent()) {
                headers.put(name, headerText(fields, name));
            }
        }
        return headers;
    }

    private static String headerText(Fields fields, String name) {
        String text = fields.line(name);
        if (text.length() > LONGEST_HEADER) {
            throw Fields.wrong(fields.path(name), "is longer than " + LONGEST_HEADER + " characters");
        }
        return text;
    }

    private static <T extends Collection<?>> T few(String field, T items) {
        if (items.size() > MOST_ITEMS) {
            throw Fields.wrong(field, "has more than " + MOST_ITEMS + " items");
        }
        return items;
    }
}
