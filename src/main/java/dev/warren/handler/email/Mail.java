package dev.warren.handler.email;

import dev.warren.message.JsonScanner;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonValue;
import jakarta.mail.internet.InternetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A message's body, checked. A text that was left out is empty.
 *
 * @param headers with their values encoded and folded
 */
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

    /** A mail with every list at its limit has about 14,000. */
    private static final int MAX_TOKENS = 20_000;

    /** Throws {@link UnreadableMessage} for anything that is not as the manual describes. */
    static Mail read(String json) {
        JsonFields fields = new JsonFields("", new JsonScanner(json, MAX_TOKENS, "no mail has").readAll())
                .only("to", "cc", "bcc", "replyTo", "subject", "text", "html", "headers", "attachments");
        Mail mail = new Mail(
                addresses(fields, "to"),
                addresses(fields, "cc"),
                addresses(fields, "bcc"),
                addresses(fields, "replyTo"),
                MailHeaders.text(fields, "subject"),
                fields.text("text").orElse(""),
                fields.text("html").orElse(""),
                MailHeaders.read(
                        new JsonFields("headers", fields.value("headers").orElse(JsonValue.EMPTY_JSON_OBJECT))),
                fields.list("attachments").stream().map(Attachment::read).toList());
        if (mail.recipients().isEmpty()) {
            throw new UnreadableMessage("The mail has no recipient: set \"to\", \"cc\" or \"bcc\".");
        }
        if (mail.subject.isEmpty() && mail.text.isEmpty() && mail.html.isEmpty() && mail.attachments.isEmpty()) {
            throw new UnreadableMessage("The mail is empty: set \"subject\", \"text\", \"html\" or \"attachments\".");
        }
        return mail;
    }

    /** Each one once, however often it is named. */
    List<InternetAddress> recipients() {
        Map<String, InternetAddress> distinct = new LinkedHashMap<>();
        Stream.of(to, cc, bcc).flatMap(List::stream).forEach(one -> distinct.putIfAbsent(Addresses.key(one), one));
        return List.copyOf(distinct.values());
    }

    private static List<InternetAddress> addresses(JsonFields fields, String name) {
        List<InternetAddress> addresses = new ArrayList<>();
        for (JsonValue value : fields.list(name)) {
            addresses.addAll(Addresses.parse(name, JsonFields.text(name, value)));
            JsonFields.limited(name, addresses);
        }
        return addresses;
    }
}
