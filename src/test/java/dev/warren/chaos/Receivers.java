package dev.warren.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.JsonText;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.WebhookServer;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** The mail server and the webhook's receiver. */
final class Receivers implements AutoCloseable {
    /** Between taking a message and saying so, which is when a fault causes a repeat. */
    private static final Duration ANSWER_TIME = Duration.ofMillis(60);

    /**
     * One mail or call.
     *
     * @param id its {@code Message-ID} or {@code webhook-id}; null if it had none
     */
    record Receipt(long number, String id, Instant at) {}

    final SmtpServer mail = new SmtpServer();
    final WebhookServer webhook = new WebhookServer();
    private final Queue<Receipt> receipts = new ConcurrentLinkedQueue<>();

    Receivers() {
        mail.listen(received -> {
            try {
                MimeMessage parsed = received.parsed();
                take(Long.parseLong(parsed.getSubject()), parsed.getMessageID());
            } catch (MessagingException e) {
                throw new IllegalStateException(e);
            }
        });
        webhook.listen(call -> take(
                JsonText.parse(new String(call.body(), UTF_8)).asJsonObject().getInt("number"),
                call.header("webhook-id")));
    }

    /** Oldest first. */
    List<Receipt> receipts() {
        return List.copyOf(receipts);
    }

    private void take(long number, String id) {
        receipts.add(new Receipt(number, id, Instant.now()));
        LockSupport.parkNanos(ANSWER_TIME.toNanos());
    }

    @Override
    public void close() {
        mail.close();
        webhook.close();
    }
}
