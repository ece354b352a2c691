package dev.warren.handler.email;

import dev.warren.message.Texts;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.eclipse.angus.mail.util.SocketFetcher;

/**
 * One connection, which notes each reply. The transport's own exceptions lose them when the server hangs up.
 *
 * <p>Each call ends by its deadline, at which the socket is closed. A read time-out would not end a write that is
 * stuck, or a reply that trickles.
 */
final class SmtpConnection extends SMTPTransport {
    private static final Logger LOG = Logger.getLogger(SmtpConnection.class.getName());

    private final SmtpSettings server;
    private final ScheduledExecutorService scheduler;
    private final Socket socket = new Socket();
    private Transcript transcript = new Transcript();

    SmtpConnection(SmtpSettings server, ScheduledExecutorService scheduler) {
        super(server.session(), null);
        this.server = server;
        this.scheduler = scheduler;
    }

    /** Connects, sets up TLS and logs in. Empty if that worked. */
    Optional<String> open(Instant deadline) {
        return converse(deadline, () -> {
                    // The certificate is checked against this address's name, which must not come from reverse DNS.
                    InetAddress address = InetAddress.getByAddress(
                            server.host(), InetAddress.getByName(server.host()).getAddress());
                    socket.connect(new InetSocketAddress(address, server.port()));
                    socket.setTcpNoDelay(true);
                    connect(
                            server.implicitTls()
                                    ? SocketFetcher.startTLS(
                                            socket, server.host(), session.getProperties(), "mail.smtp")
                                    : socket);
                })
                .failure();
    }

    boolean stillAnswers(Instant deadline) {
        return converse(deadline, () -> issueCommand("NOOP", 250)).failure().isEmpty();
    }

    /** Begins a mail and goes no further, which shows whether the server would take any from this sender. */
    Transcript offer(InternetAddress sender, Instant deadline) {
        return converse(deadline, () -> issueCommand("MAIL FROM:<" + sender.getAddress() + ">", 250));
    }

    Transcript send(MimeMessage message, List<InternetAddress> recipients, Instant deadline) {
        return converse(deadline, () -> sendMessage(message, recipients.toArray(Address[]::new)));
    }

    void hangUp() {
        converse(Instant.now().plusSeconds(1), this::close);
        closeSocket();
    }

    @Override
    protected void sendCommand(String command) throws MessagingException {
        transcript.sent(command);
        super.sendCommand(command);
    }

    @Override
    protected int readServerResponse() throws MessagingException {
        int code = super.readServerResponse();
        transcript.received(
                new Reply(code, Texts.forLog(getLastServerResponse()).strip()));
        return code;
    }

    private interface Conversation {
        void run() throws MessagingException, IOException;
    }

    private synchronized Transcript converse(Instant deadline, Conversation conversation) {
        transcript = new Transcript();
        long nanos = Duration.between(Instant.now(), deadline).toNanos();
        Future<?> cutOff = scheduler.schedule(this::closeSocket, nanos, TimeUnit.NANOSECONDS);
        try {
            conversation.run();
        } catch (MessagingException | IOException e) {
            transcript.failed(Instant.now().isBefore(deadline) ? reason(e) : "no answer in time");
        } finally {
            cutOff.cancel(false);
        }
        return transcript;
    }

    private static String reason(Exception e) {
        String reason = Texts.reason(e).strip();
        if (e instanceof AuthenticationFailedException) {
            return "the login was refused: " + reason;
        }
        return e instanceof UnknownHostException ? "the host name is unknown" : reason.replace("[EOF]", "it hung up");
    }

    private void closeSocket() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not close the SMTP socket", e);
        }
    }
}
