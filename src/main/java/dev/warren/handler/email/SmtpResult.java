package dev.warren.handler.email;

import jakarta.mail.internet.InternetAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one SMTP transaction ended. A recipient who was neither accepted nor refused is still to be asked.
 *
 * @param stage how far it got
 * @param accepted who has the mail if {@code reply} is positive
 * @param refused each recipient's own negative reply
 * @param reply the reply to the mail as a whole; null if all recipients were refused, or on a failure
 * @param failure why the connection failed, if it did
 */
record SmtpResult(
        Stage stage,
        List<InternetAddress> accepted,
        Map<InternetAddress, SmtpReply> refused,
        @Nullable SmtpReply reply,
        @Nullable String failure) {

    enum Stage {
        STARTED,
        SENDER_ACCEPTED,
        CONTENT_SENT
    }

    boolean delivered() {
        return reply != null && reply.positive();
    }

    boolean tooManyRecipients() {
        return reply != null && reply.tooManyRecipients();
    }

    /** Whether the connection ended, and the server has certainly not taken the mail. */
    boolean closedEarly() {
        return reply != null ? reply.closesConnection() : failure != null && stage != Stage.CONTENT_SENT;
    }
}
