package dev.warren.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A TCP proxy on loopback that can fail as networks do. */
public final class Proxy implements AutoCloseable {
    private final ServerSocket listener;
    private final int target;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicReference<Predicate<String>> lastRequest = new AtomicReference<>();
    private volatile Supplier<Consumer<ByteBuffer>> taps = () -> chunk -> {};
    private volatile Consumer<ByteBuffer> replyEditor = chunk -> {};
    private volatile boolean refusing;
    private volatile boolean silent;

    public Proxy(int target) {
        this(target, InetAddress.getLoopbackAddress(), 0);
    }

    public Proxy(int target, InetAddress loopback, int port) {
        this.target = target;
        try {
            listener = new ServerSocket(port, 200, loopback);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many connections have been let through so far. */
    public int accepted() {
        return accepted.get();
    }

    public int openConnections() {
        return sockets.size() / 2;
    }

    /** Closes every connection. New ones work. */
    public void cut() {
        sockets.forEach(this::drop);
    }

    /** Closes every connection, and new ones too until {@link #restore}. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Swallows all traffic, closes included, as a firewall does. Connections that it catches stay dead for good. */
    public void silence() {
        silent = true;
        silenced.addAll(sockets);
    }

    /** Closes the connections that a silence caught, as the servers' keep-alives would in the end. */
    public void closeSilenced() {
        silenced.forEach(this::drop);
    }

    public void restore() {
        refusing = false;
        silent = false;
    }

    /**
     * Lets one matching request through, and closes its connection in place of the reply. The predicate sees each chunk
     * that a client sends, as ISO 8859-1.
     */
    public void loseReplyTo(Predicate<String> request) {
        lastRequest.set(request);
    }

    /** Each new connection gets a tap, which sees all that its client sends. */
    public void tap(Supplier<Consumer<ByteBuffer>> taps) {
        this.taps = taps;
    }

    /** The editor may change each chunk that the server sends, in place. */
    public void editReplies(Consumer<ByteBuffer> editor) {
        replyEditor = editor;
    }

    public boolean replyWasLost() {
        return lastRequest.get() == null;
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                connect(listener.accept());
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void connect(Socket client) {
        try {
            if (refusing) {
                drop(client);
                return;
            }
            Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
            for (Socket socket : List.of(client, server)) {
                socket.setTcpNoDelay(true);
                sockets.add(socket);
                if (silent) {
                    silenced.add(socket);
                }
            }
            accepted.incrementAndGet();
            AtomicBoolean loseReply = new AtomicBoolean();
            var tap = taps.get();
            background(() -> pump(client, server, (chunk, length) -> {
                tap.accept(ByteBuffer.wrap(chunk, 0, length));
                Predicate<String> request = lastRequest.get();
                if (request != null
                        && request.test(new String(chunk, 0, length, ISO_8859_1))
                        && lastRequest.compareAndSet(request, null)) {
                    loseReply.set(true);
                }
                return true;
            }));
            background(() -> pump(server, client, (chunk, length) -> {
                replyEditor.accept(ByteBuffer.wrap(chunk, 0, length));
                return !loseReply.get();
            }));
        } catch (IOException unreachable) {
            drop(client);
        }
    }

    private interface Gate {
        boolean passes(byte[] chunk, int length);
    }

    private void pump(Socket from, Socket to, Gate gate) {
        byte[] chunk = new byte[65536];
        try {
            int length;
            while ((length = from.getInputStream().read(chunk)) >= 0 && gate.passes(chunk, length)) {
                if (!silenced.contains(from)) {
                    to.getOutputStream().write(chunk, 0, length);
                }
            }
        } catch (IOException closed) {
            // One side is gone, which ends the pump like an end of stream.
        }
        drop(from);
        if (!silenced.contains(to)) {
            drop(to);
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
