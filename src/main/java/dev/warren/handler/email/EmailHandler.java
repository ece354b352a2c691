package dev.warren.handler.email;

import dev.warren.config.QueueSettings;
import dev.warren.config.SettingsSection;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;

/** Sends each mail to those of its recipients who have neither received it nor been refused. */
final class EmailHandler implements Handler {
    private static final Duration MAX_PROBE = Duration.ofSeconds(40);

    private final InternetAddress from;
    private final Session session;
    private final SmtpClient client;

    EmailHandler(QueueSettings queue, SmtpSettings server, ScheduledExecutorService scheduler) {
        this(sender(queue.keys()), server, scheduler);
    }

    EmailHandler(InternetAddress from, SmtpSettings server, ScheduledExecutorService scheduler) {
        this.from = from;
        session = server.session();
        client = new SmtpClient(server, from, scheduler);
    }

    @Override
    public Outcome handle(InboundMessage message) throws MessagingException {
        try {
            Mail mail = Mail.read(message.envelope().text());
            return new MailAttempt(
                            client, mail.recipients(), new RecipientProgress(message.progress()), message.deadline())
                    .send(MimeComposer.compose(mail, from, message, session));
        } catch (UnreadableMessage e) {
            return Outcome.permanent(Texts.reason(e));
        }
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public Optional<Outcome.Outage> probe() {
        return client.probe(Instant.now().plus(MAX_PROBE));
    }

    @Override
    public Optional<Outcome.Outage> checkWhileIdle() {
        return client.greet(Instant.now().plus(MAX_PROBE));
    }

    @Override
    public void close() {
        client.close();
    }

    static InternetAddress sender(SettingsSection keys) {
        return addresses(keys, "from", "one address, such as Shop <news@example.com>", 1)
                .get(0);
    }

    /** At least one, and at most {@code most}. */
    static List<InternetAddress> addresses(SettingsSection keys, String key, String format, int most) {
        List<InternetAddress> addresses;
        try {
            addresses = Addresses.parse(key, keys.required(key, format));
        } catch (UnreadableMessage e) {
            throw keys.bad(key, format + ". " + Texts.reason(e).replaceFirst("\\.$", ""));
        }
        if (addresses.isEmpty() || addresses.size() > most) {
            throw keys.bad(key, format);
        }
        return addresses;
    }
}
