package dev.warren.handler.email;

import dev.warren.config.QueueSettings;
import dev.warren.config.SettingsSection;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;

/** Sends each mail to those of its recipients who have neither got it nor been refused. */
final class EmailHandler implements Handler {
    private static final Duration TO_CONNECT = Duration.ofSeconds(20);
    private static final Duration TO_CHECK_IDLE = Duration.ofSeconds(2);
    private static final int MOST_NAMED = 5;

    private final InternetAddress from;
    private final SmtpSettings server;
    private final ScheduledExecutorService scheduler;
    private final Deque<SmtpConnection> idle = new ConcurrentLinkedDeque<>();

    EmailHandler(QueueSettings queue, SmtpSettings server, ScheduledExecutorService scheduler) {
        this.from = sender(queue.keys());
        this.server = server;
        this.scheduler = scheduler;
    }

    @Override
    public Outcome handle(InboundMessage job) throws MessagingException {
        Mail mail;
        try {
            mail = Mail.read(job.envelope().json());
        } catch (UnreadableMessage e) {
            return Outcome.permanent(Texts.reason(e));
        }
        MimeMessage message = Mime.compose(mail, from, job, server.session());
        Progress progress = new Progress(job.progress());
        if (progress.waiting(mail.recipients()).isEmpty()) {
            return finished(mail, progress);
        }
        SmtpConnection used = idle.pollFirst();
        if (used != null && used.stillAnswers(soon(TO_CHECK_IDLE, job.deadline()))) {
            Outcome outcome = send(used, mail, message, progress, job.deadline());
            // Some servers say 421 after so many mails on one connection, and a new one is all it takes.
            if (!(outcome instanceof Outcome.Outage)) {
                return outcome;
            }
        } else if (used != null) {
            used.hangUp();
        }
        SmtpConnection fresh = new SmtpConnection(server, scheduler);
        Optional<String> unreachable = fresh.open(soon(TO_CONNECT, job.deadline()));
        if (unreachable.isPresent()) {
            fresh.hangUp();
            return outage(unreachable.get());
        }
        return send(fresh, mail, message, progress, job.deadline());
    }

    @Override
    public boolean outsideOnly() {
        return true;
    }

    @Override
    public Optional<Outcome.Outage> probe() {
        return probe(Instant.now().plus(TO_CONNECT));
    }

    private Optional<Outcome.Outage> probe(Instant deadline) {
        SmtpConnection connection = new SmtpConnection(server, scheduler);
        try {
            return connection
                    .open(deadline)
                    .or(() -> connection.offer(from, deadline).outage().map(Reply::text))
                    .map(this::outage);
        } finally {
            connection.hangUp();
        }
    }

    @Override
    public void close() {
        idle.forEach(SmtpConnection::hangUp);
        idle.clear();
    }

    private Outcome send(
            SmtpConnection connection, Mail mail, MimeMessage message, Progress progress, Instant deadline) {
        List<InternetAddress> asked = progress.waiting(mail.recipients());
        Transcript transcript = connection.send(message, asked, deadline);
        if (transcript.failure().isEmpty()) {
            idle.addFirst(connection);
        } else {
            // Servers count a connection's errors, and would hold this mail's against the next.
            connection.hangUp();
        }

        Map<String, String> deferred = new LinkedHashMap<>();
        boolean broken = false;
        for (int i = 0; i < asked.size(); i++) {
            Reply reply = transcript.replyFor(i).orElse(null);
            if (reply == null) {
                broken = true;
            } else if (reply.positive() || reply.permanent()) {
                progress.record(asked.get(i), reply);
            } else {
                deferred.put(Addresses.key(asked.get(i)), reply.text());
            }
        }
        int stillWaiting = progress.waiting(asked).size();
        if (stillWaiting == 0) {
            return finished(mail, progress);
        }
        // An outage stores nothing, so it is no answer once a recipient has been served or refused.
        if (stillWaiting == asked.size()) {
            Optional<Outcome.Outage> outage = transcript.outage().map(reply -> outage(reply.text()));
            if (outage.isEmpty() && broken && Instant.now().isBefore(deadline)) {
                // If the server is still there, this very mail may be what makes it hang up.
                outage = probe(soon(TO_CONNECT, deadline));
            }
            if (outage.isPresent()) {
                return outage.get();
            }
        }
        String error = broken ? brokenOff(transcript) : "The SMTP server deferred " + named(deferred) + ".";
        Map<String, String> refused = progress.refusedAmong(mail.recipients());
        return Outcome.retry(refused.isEmpty() ? error : error + " It refused " + named(refused) + ".")
                .withProgress(progress.forRetry());
    }

    private static Outcome finished(Mail mail, Progress progress) {
        Map<String, String> refused = progress.refusedAmong(mail.recipients());
        return refused.isEmpty()
                ? Outcome.HANDLED
                : Outcome.permanent("The SMTP server refused " + named(refused) + ".")
                        .withProgress(progress.forDeadLetter());
    }

    private static String brokenOff(Transcript transcript) {
        return "The SMTP server broke off (" + transcript.failure().orElse("no reply") + ")"
                + (transcript.inDoubt() ? ", and may have taken the mail." : " before it had the mail.");
    }

    private static String named(Map<String, String> replies) {
        String first = replies.entrySet().stream()
                .limit(MOST_NAMED)
                .map(reply -> reply.getKey() + " (" + reply.getValue() + ")")
                .collect(Collectors.joining(", "));
        return replies.size() > MOST_NAMED ? first + " and " + (replies.size() - MOST_NAMED) + " more" : first;
    }

    private Outcome.Outage outage(String reason) {
        return new Outcome.Outage("The SMTP server " + server + " takes no mail: " + reason);
    }

    /** At most half of the time left, so that a silent server shows as an outage and not as a slow attempt. */
    private static Instant soon(Duration most, Instant deadline) {
        Instant now = Instant.now();
        return now.plus(
                Collections.min(List.of(most, Duration.between(now, deadline).dividedBy(2))));
    }

    private static InternetAddress sender(SettingsSection keys) {
        String format = "one address, such as Shop <news@example.com>";
        List<InternetAddress> senders;
        try {
            senders = Addresses.parse("from", keys.required("from", format));
        } catch (UnreadableMessage e) {
            throw keys.bad("from", format + ". " + Texts.reason(e).replaceFirst("\\.$", ""));
        }
        if (senders.size() != 1) {
            throw keys.bad("from", format);
        }
        return senders.get(0);
    }
}
