package dev.warren.handler.email;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The replies that decide what became of one mail. */
final class Transcript {
    private final List<Reply> toRecipients = new ArrayList<>();
    private String command = "";
    private boolean ended;
    private @Nullable Reply toWholeMail;
    private @Nullable String failure;

    void sent(String command) {
        this.command = command;
        ended |= command.equals(".");
    }

    void received(Reply reply) {
        if (!reply.positive() && !reply.negative()) {
            return;
        }
        if (command.startsWith("RCPT")) {
            toRecipients.add(reply);
        } else if (command.equals(".")
                || (reply.negative() && (command.startsWith("MAIL") || command.equals("DATA")))) {
            toWholeMail = reply;
        }
    }

    void failed(String reason) {
        failure = reason;
    }

    /** Empty if all went well. */
    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** The last word for the recipient at this place in the list. Empty if the connection broke before it. */
    Optional<Reply> replyFor(int recipient) {
        boolean turnedDown =
                recipient < toRecipients.size() && toRecipients.get(recipient).negative();
        return Optional.ofNullable(turnedDown ? toRecipients.get(recipient) : toWholeMail);
    }

    Optional<Reply> outage() {
        return Stream.concat(toRecipients.stream(), Stream.ofNullable(toWholeMail))
                .filter(Reply::outage)
                .findFirst();
    }

    /** Whether the whole mail was sent and no reply came, so that the server may have taken it. */
    boolean inDoubt() {
        return ended && toWholeMail == null;
    }
}
