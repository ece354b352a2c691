package dev.warren.handler.email;

import dev.warren.handler.Outcome;
import dev.warren.handler.email.SmtpResult.Stage;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt at one mail, in as many SMTP transactions as it takes to get a reply for each recipient. */
final class MailAttempt {
    private static final int MAX_NAMED = 5;

    private final SmtpClient client;
    private final List<InternetAddress> recipients;
    private final RecipientProgress progress;
    private final Instant deadline;
    private final Map<String, String> deferred = new LinkedHashMap<>();
    private boolean deliveredToAnyone;
    private @Nullable String outageCause;

    MailAttempt(SmtpClient client, List<InternetAddress> recipients, RecipientProgress progress, Instant deadline) {
        this.client = client;
        this.recipients = recipients;
        this.progress = progress;
        this.deadline = deadline;
    }

    Outcome send(MimeMessage mail) {
        Outcome outcome = outcome(sendToAll(mail));
        // An outage stores nothing, so after a delivery it would make Warren send the mail again.
        return outageCause != null && !deliveredToAnyone && outcome instanceof Outcome.Failed failed
                ? new Outcome.Outage(outageCause, failed)
                : outcome;
    }

    /** Returns why some recipients got no reply, or null if all did. */
    private @Nullable String sendToAll(MimeMessage mail) {
        int limit = recipients.size();
        for (List<InternetAddress> left = unasked(); !left.isEmpty(); left = unasked()) {
            if (!timeLeft()) {
                return "The attempt ran out of time before the SMTP server had the mail for all recipients.";
            }
            List<InternetAddress> batch = left.subList(0, Math.min(limit, left.size()));
            SmtpResult result = client.send(mail, batch, deadline);
            result.refused().forEach((recipient, reply) -> recordRefusal(recipient, reply, reply.permanent()));
            SmtpReply reply = result.reply();
            if (result.delivered()) {
                result.accepted().forEach(progress::delivered);
                deliveredToAnyone = true;
            } else if (result.tooManyRecipients() && batch.size() > 1) {
                limit = batch.size() / 2;
            } else if (result.closedEarly() && !result.refused().isEmpty()) {
                // Servers disconnect after so many refused recipients. A new connection takes the rest.
            } else if (reply != null) {
                // A sender that was accepted a moment ago is not refused permanently.
                boolean permanent = reply.permanent() && !(deliveredToAnyone && reply.outage());
                unasked().forEach(recipient -> recordRefusal(recipient, reply, permanent));
            } else if (result.failure() != null) {
                return connectionFailed(result.stage(), result.failure());
            }
        }
        return null;
    }

    private List<InternetAddress> unasked() {
        return progress.waiting(recipients).stream()
                .filter(recipient -> !deferred.containsKey(Addresses.key(recipient)))
                .toList();
    }

    private void recordRefusal(InternetAddress recipient, SmtpReply reply, boolean permanent) {
        if (permanent) {
            progress.refused(recipient, reply.text());
        } else {
            deferred.put(Addresses.key(recipient), reply.text());
        }
        if (outageCause == null && reply.outage()) {
            outageCause = client.outageCause(reply.text());
        }
    }

    private String connectionFailed(Stage stage, String reason) {
        if (stage == Stage.STARTED) {
            outageCause = client.outageCause(reason);
            return outageCause;
        }
        if (!deliveredToAnyone && timeLeft()) {
            // If the server is still there, this very mail may be what makes it disconnect.
            client.probe(deadline).ifPresent(outage -> outageCause = outage.cause());
        }
        return "The connection to the SMTP server ended (" + reason + ")"
                + (stage == Stage.CONTENT_SENT ? ", and it may have taken the mail." : " before it had the mail.");
    }

    private boolean timeLeft() {
        return Instant.now().isBefore(deadline) && !Thread.currentThread().isInterrupted();
    }

    private Outcome outcome(@Nullable String failure) {
        Map<String, String> refused = progress.refusedAmong(recipients);
        if (progress.waiting(recipients).isEmpty()) {
            return refused.isEmpty()
                    ? Outcome.HANDLED
                    : Outcome.permanent("The SMTP server refused " + named(refused) + ".")
                            .withProgress(progress.forDeadLetter());
        }
        String error = failure != null ? failure : "The SMTP server deferred " + named(deferred) + ".";
        return Outcome.retry(refused.isEmpty() ? error : error + " It refused " + named(refused) + ".")
                .withProgress(progress.forRetry());
    }

    private static String named(Map<String, String> replies) {
        String first = replies.entrySet().stream()
                .limit(MAX_NAMED)
                .map(reply -> reply.getKey() + " (" + reply.getValue() + ")")
                .collect(Collectors.joining(", "));
        return replies.size() > MAX_NAMED ? first + " and " + (replies.size() - MAX_NAMED) + " more" : first;
    }
}
