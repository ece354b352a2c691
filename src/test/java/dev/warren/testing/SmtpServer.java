package dev.warren.testing;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.subethamail.smtp.AuthenticationHandlerFactory;
import org.subethamail.smtp.DropConnectionException;
import org.subethamail.smtp.MessageContext;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.server.SMTPServer;

/** A real SMTP server on loopback, without SMTPUTF8, whose replies a test can script. */
public final class SmtpServer implements AutoCloseable {
    /** In place of a reply: closes the connection with nothing that is an SMTP reply. */
    public static final String DISCONNECT = "0 disconnecting";

    /** In place of a reply: says nothing until the server stops. */
    public static final String STALL = "0 stalling";

    /** In place of an address: the reply to the mail's content. */
    public static final String CONTENT = "content";

    public record Received(String sender, List<String> recipients, byte[] bytes) {
        public MimeMessage parsed() throws MessagingException {
            return new MimeMessage(Session.getInstance(new Properties()), new ByteArrayInputStream(bytes));
        }
    }

    private final SMTPServer.Builder builder;
    private final Map<String, Deque<String>> scripts = new ConcurrentHashMap<>();
    private final List<Received> received = new CopyOnWriteArrayList<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final Set<Object> connections = ConcurrentHashMap.newKeySet();
    private final int port;
    private volatile CountDownLatch stopping;
    private volatile int recipientLimit = Integer.MAX_VALUE;
    private volatile String overLimit;
    private volatile Consumer<Received> listener = mail -> {};
    private SMTPServer server;

    /** With no TLS and no login. */
    public SmtpServer() {
        this("none", null, null);
    }

    /** Takes {@code tls} as Warren's setting does, with the certificate of {@link TestCertificates}. */
    public SmtpServer(String tls, String user, String password) {
        this(
                tls,
                user == null
                        ? null
                        : new EasyAuthenticationHandlerFactory((name, secret, context) -> {
                            if (!name.equals(user) || !secret.equals(password)) {
                                throw new LoginFailedException();
                            }
                        }));
    }

    /** Demands a login, unless that is null. */
    public SmtpServer(String tls, AuthenticationHandlerFactory login) {
        builder = SMTPServer.port(0)
                .bindAddress(InetAddress.getLoopbackAddress())
                .hostName("localhost")
                .insertReceivedHeaders(false)
                .messageHandlerFactory(Transaction::new);
        if (tls.equals("starttls")) {
            builder.requireTLS().startTlsSocketFactory(TestCertificates.serverContext());
        } else if (tls.equals("implicit")) {
            builder.serverSocketFactory(TestCertificates.serverContext());
        }
        if (login != null) {
            builder.requireAuth().authenticationHandlerFactory(login);
        }
        start();
        port = server.getPortAllocated();
        builder.port(port);
    }

    public int port() {
        return port;
    }

    /** Scripts the next replies, such as {@code "451 Try later"}, to a sender, a recipient or {@link #CONTENT}. Then 250. */
    public void reply(String address, String... replies) {
        scripts.put(address, new ConcurrentLinkedDeque<>(List.of(replies)));
    }

    /** Sends this reply to each recipient of a mail that already has so many. */
    public void limitRecipients(int limit, String reply) {
        overLimit = reply;
        recipientLimit = limit;
    }

    /** The listener gets each mail that is taken, before the sender is told so. */
    public void listen(Consumer<Received> listener) {
        this.listener = listener;
    }

    public List<Received> received() {
        return List.copyOf(received);
    }

    public List<Received> receivedBy(String recipient) {
        return received.stream()
                .filter(mail -> mail.recipients().contains(recipient))
                .toList();
    }

    /** Every recipient that was offered, taken or not. */
    public List<String> asked() {
        return List.copyOf(asked);
    }

    /** How many connections have begun a mail. */
    public int connections() {
        return connections.size();
    }

    /** Starts again on the same port, keeping scripts and mail. */
    public void start() {
        stopping = new CountDownLatch(1);
        server = builder.build();
        server.start();
    }

    public void stop() {
        stopping.countDown();
        server.stop();
    }

    @Override
    public void close() {
        stop();
    }

    private void answer(String address) throws RejectException {
        send(scripts.getOrDefault(address, new ArrayDeque<>()).poll());
    }

    private void send(String reply) throws RejectException {
        if (reply == null) {
            return;
        }
        if (reply.equals(STALL)) {
            try {
                stopping.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        String[] parts = reply.split(" ", 2);
        int code = Integer.parseInt(parts[0]);
        if (code == 0 || code == 421) {
            throw new DropConnectionException(code, parts[1]);
        } else if (code != 250) {
            throw new RejectException(code, parts[1]);
        }
    }

    private final class Transaction implements MessageHandler {
        private final List<String> recipients = new ArrayList<>();
        private String sender;

        Transaction(MessageContext context) {
            connections.add(context);
        }

        @Override
        public void from(String address) throws RejectException {
            answer(address);
            sender = address;
        }

        @Override
        public void recipient(String address) throws RejectException {
            asked.add(address);
            if (recipients.size() >= recipientLimit) {
                send(overLimit);
            }
            answer(address);
            recipients.add(address);
        }

        @Override
        public String data(InputStream content) throws RejectException, IOException {
            byte[] bytes = content.readAllBytes();
            answer(CONTENT);
            Received mail = new Received(sender, List.copyOf(recipients), bytes);
            received.add(mail);
            listener.accept(mail);
            return null;
        }

        @Override
        public void done() {}
    }
}
