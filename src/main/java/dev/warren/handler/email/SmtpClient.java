package dev.warren.handler.email;

import dev.warren.handler.Outcome;
import dev.warren.handler.email.SmtpResult.Stage;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ScheduledExecutorService;

/** Runs one sender's transactions side by side, and keeps connections open between them. */
final class SmtpClient {
    private final SmtpSettings server;
    private final InternetAddress sender;
    private final ScheduledExecutorService scheduler;
    private final Deque<SmtpConnection> idle = new ConcurrentLinkedDeque<>();

    SmtpClient(SmtpSettings server, InternetAddress sender, ScheduledExecutorService scheduler) {
        this.server = server;
        this.sender = sender;
        this.scheduler = scheduler;
    }

    SmtpResult send(MimeMessage mail, List<InternetAddress> recipients, Instant deadline) {
        SmtpConnection kept = idle.pollFirst();
        if (kept != null) {
            SmtpResult result = send(kept, mail, recipients, deadline);
            // Servers close idle connections, and limit the mails and recipients of each.
            boolean usedUp = result.stage() == Stage.STARTED
                    || result.tooManyRecipients()
                    || (result.reply() != null && result.closedEarly());
            if (!usedUp) {
                return result;
            }
        }
        return send(new SmtpConnection(server, scheduler), mail, recipients, deadline);
    }

    /** Begins a mail and goes no further. Empty if the server accepts the sender. */
    Optional<Outcome.Outage> probe(Instant deadline) {
        SmtpResult result = send(new MimeMessage(server.session()), List.of(), deadline);
        return Optional.ofNullable(result.reply() != null ? result.reply().text() : result.failure())
                .map(reason -> new Outcome.Outage(outageCause(reason)));
    }

    /** Connects and leaves again, with no login, since providers limit those. Empty if the server answers. */
    Optional<Outcome.Outage> greet(Instant deadline) {
        SmtpSettings anonymous =
                new SmtpSettings(server.host(), server.port(), server.implicitTls(), null, server.session());
        return new SmtpConnection(anonymous, scheduler)
                .greet(deadline)
                .map(reason -> new Outcome.Outage(outageCause(reason)));
    }

    String outageCause(String reason) {
        return "The SMTP server " + server + " takes no mail: " + reason;
    }

    void close() {
        for (SmtpConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            connection.quit();
        }
        if (server.login() != null) {
            server.login().secret().close();
        }
    }

    private SmtpResult send(
            SmtpConnection connection, MimeMessage mail, List<InternetAddress> recipients, Instant deadline) {
        SmtpResult result = connection.transact(sender, recipients, mail, deadline);
        if (result.delivered() && result.accepted().size() == recipients.size()) {
            idle.addFirst(connection);
        } else {
            // Servers count a connection's errors, and would hold this mail's against the next.
            connection.quit();
        }
        return result;
    }
}
