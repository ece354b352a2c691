package dev.warren.handler.email;

import dev.warren.handler.IoDeadline;
import dev.warren.handler.email.SmtpReply.Command;
import dev.warren.handler.email.SmtpResult.Stage;
import dev.warren.message.Texts;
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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.eclipse.angus.mail.util.SocketFetcher;
import org.jspecify.annotations.Nullable;

/**
 * One connection, opened by its first transaction. It issues the commands itself, as {@link #sendMessage} goes on past a
 * server's limit of recipients, and loses the replies when the server disconnects.
 */
final class SmtpConnection extends SMTPTransport {
    private static final Duration MAX_CONNECT = Duration.ofSeconds(20);
    private static final Duration MAX_REUSE_CHECK = Duration.ofSeconds(3);

    /** A refusal may quote the token, or the command that holds it. */
    private static final Pattern ENCODED_SECRET = Pattern.compile("[\\w+/=.~-]{40,}");

    private final SmtpSettings server;
    private final ScheduledExecutorService scheduler;
    private final Socket socket = new Socket();
    private Stage stage = Stage.STARTED;
    private @Nullable String secret;

    /** The transport follows a refusal of the content with RSET, whose reply takes the place of the refusal. */
    private @Nullable SmtpReply contentRefusal;

    SmtpConnection(SmtpSettings server, ScheduledExecutorService scheduler) {
        super(server.session(), null);
        this.server = server;
        this.scheduler = scheduler;
    }

    synchronized SmtpResult transact(
            InternetAddress sender, List<InternetAddress> recipients, MimeMessage mail, Instant deadline) {
        stage = Stage.STARTED;
        List<InternetAddress> accepted = new ArrayList<>();
        Map<InternetAddress, SmtpReply> refused = new LinkedHashMap<>();
        Duration toStart = socket.isConnected() ? MAX_REUSE_CHECK : MAX_CONNECT;
        Instant startBy = IoDeadline.forConnecting(toStart, deadline);
        IoDeadline timer = new IoDeadline(scheduler, startBy, this::closeSocket);
        try (timer) {
            if (!socket.isConnected()) {
                open(startBy);
            }
            SmtpReply reply = issue(Command.MAIL, "MAIL FROM:<" + sender.getAddress() + ">");
            if (reply.positive()) {
                stage = Stage.SENDER_ACCEPTED;
                timer.moveTo(deadline);
                reply = addRecipients(recipients, accepted, refused);
            }
            if (reply == null && !accepted.isEmpty()) {
                reply = sendContent(mail);
            }
            return new SmtpResult(stage, accepted, refused, reply, null);
        } catch (MessagingException | IOException e) {
            closeSocket();
            return new SmtpResult(stage, accepted, refused, null, reason(e, timer));
        }
    }

    /** Opens the connection and ends it again. Returns why that failed, if it did. */
    synchronized Optional<String> greet(Instant deadline) {
        Instant startBy = IoDeadline.forConnecting(MAX_CONNECT, deadline);
        IoDeadline timer = new IoDeadline(scheduler, startBy, this::closeSocket);
        try (timer) {
            open(startBy);
            quit();
            return Optional.empty();
        } catch (MessagingException | IOException e) {
            closeSocket();
            return Optional.of(reason(e, timer));
        }
    }

    /** Does not wait for the server's reply. */
    synchronized void quit() {
        try {
            if (!socket.isClosed()) {
                sendCommand("QUIT");
            }
        } catch (MessagingException ignored) {
            // The server has closed the connection first.
        }
        closeSocket();
    }

    /** Connects, sets up TLS and logs in. */
    private void open(Instant deadline) throws IOException, MessagingException {
        if (server.login() != null) {
            // Half of the time, so that a silent token endpoint is not taken for a silent SMTP server.
            secret = server.login().secret().get(IoDeadline.forConnecting(MAX_CONNECT, deadline));
        }
        // The certificate is checked against this address's name, which must not come from reverse DNS.
        InetAddress address = InetAddress.getByAddress(
                server.host(), InetAddress.getByName(server.host()).getAddress());
        socket.connect(new InetSocketAddress(address, server.port()));
        socket.setTcpNoDelay(true);
        connect(
                server.implicitTls()
                        ? SocketFetcher.startTLS(socket, server.host(), session.getProperties(), "mail.smtp")
                        : socket);
    }

    /** Supplies the login here, as the session would keep the first secret that an authenticator returns. */
    @Override
    protected synchronized boolean protocolConnect(
            @Nullable String host, int port, @Nullable String user, @Nullable String password)
            throws MessagingException {
        SmtpSettings.Login login = server.login();
        if (login == null) {
            return super.protocolConnect(host, port, null, null);
        }
        try {
            return super.protocolConnect(host, port, login.user(), secret);
        } catch (AuthenticationFailedException e) {
            login.secret().refused();
            throw new AuthenticationFailedException(
                    ENCODED_SECRET.matcher(String.valueOf(e.getMessage())).replaceAll("..."));
        }
    }

    /** Adds as many as the server takes. Returns a reply that ends the transaction, if there is one. */
    private @Nullable SmtpReply addRecipients(
            List<InternetAddress> recipients, List<InternetAddress> accepted, Map<InternetAddress, SmtpReply> refused)
            throws MessagingException {
        for (InternetAddress recipient : recipients) {
            SmtpReply reply = issue(Command.RCPT, "RCPT TO:<" + recipient.getAddress() + ">");
            if (reply.positive()) {
                accepted.add(recipient);
            } else if (reply.closesConnection() || (accepted.isEmpty() && reply.tooManyRecipients())) {
                return reply;
            } else if (!accepted.isEmpty() && reply.mayBeTooManyRecipients()) {
                // This recipient is first in the next transaction, where the reply shows what it meant.
                break;
            } else {
                refused.put(recipient, reply);
            }
        }
        return null;
    }

    private SmtpReply sendContent(MimeMessage mail) throws MessagingException, IOException {
        contentRefusal = null;
        try {
            mail.writeTo(data());
            stage = Stage.CONTENT_SENT;
            finishData();
            return lastReply(Command.DATA, getLastReturnCode());
        } catch (MessagingException e) {
            if (contentRefusal == null) {
                throw e;
            }
            return contentRefusal;
        }
    }

    @Override
    protected int readServerResponse() throws MessagingException {
        int code = super.readServerResponse();
        if (contentRefusal == null && code >= 400 && code < 600) {
            contentRefusal = lastReply(Command.DATA, code);
        }
        return code;
    }

    private SmtpReply issue(Command command, String line) throws MessagingException {
        SmtpReply reply = lastReply(command, simpleCommand(line));
        if (!reply.positive() && !reply.negative()) {
            throw new MessagingException(reply.text());
        }
        return reply;
    }

    private SmtpReply lastReply(Command command, int code) {
        return new SmtpReply(
                command, code, Texts.forLog(getLastServerResponse()).strip());
    }

    private static String reason(Exception e, IoDeadline timer) {
        if (timer.expired()) {
            return "no answer in time";
        }
        String reason = Texts.reason(e).strip();
        if (e instanceof AuthenticationFailedException) {
            return "the login was refused: " + reason;
        }
        return e instanceof UnknownHostException
                ? "the host name is unknown"
                : reason.replace("[EOF]", "it closed the connection");
    }

    private void closeSocket() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing more is read or written either way.
        }
    }
}
