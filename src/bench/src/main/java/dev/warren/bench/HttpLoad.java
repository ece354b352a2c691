package dev.warren.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Posts requests 1, 2 and so on, one at a time on each kept-alive connection. It has one thread, as it shares the cores. */
final class HttpLoad {
    static final int CONNECTIONS = 64;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: *(\\d+)");
    private static final Pattern CLOSE = Pattern.compile("(?i)\r\nconnection: *close");

    private record Exchange(ByteBuffer request, StringBuilder answer) {}

    private final int port;
    private final String head;
    private final IntFunction<String> path;
    private final IntFunction<String> body;
    private final ByteBuffer input = ByteBuffer.allocate(1 << 16);
    private Iterator<ByteBuffer> unsent = Collections.emptyIterator();
    private int sent;

    /** @param login {@code user:password}, or empty for none */
    HttpLoad(int port, String login, IntFunction<String> path, IntFunction<String> body) {
        this.port = port;
        this.path = path;
        this.body = body;
        head = " HTTP/1.1\r\nHost: 127.0.0.1:" + port + (login.isEmpty() ? "" : "\r\nAuthorization: " + basic(login))
                + "\r\nContent-Type: application/json\r\nContent-Length: ";
    }

    static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    /** Sends that many requests, which are all made before the clock starts. Any answer but 2xx is a failure. */
    double requestsASecond(int count, int connections) throws IOException {
        return send(
                IntStream.rangeClosed(1, count).mapToObj(this::request).toList().iterator(), connections);
    }

    /** Begins requests for that long. */
    double requestsASecond(Duration time) throws IOException {
        long end = System.nanoTime() + time.toNanos();
        return send(
                IntStream.iterate(1, n -> System.nanoTime() < end, n -> n + 1)
                        .mapToObj(this::request)
                        .iterator(),
                CONNECTIONS);
    }

    int sent() {
        return sent;
    }

    private ByteBuffer request(int number) {
        String json = body.apply(number);
        return ByteBuffer.wrap(
                ("POST " + path.apply(number) + head + json.length() + "\r\n\r\n" + json).getBytes(ISO_8859_1));
    }

    private double send(Iterator<ByteBuffer> requests, int connections) throws IOException {
        unsent = requests;
        try (Selector selector = Selector.open()) {
            try {
                double seconds = secondsToSend(selector, connections);
                return sent / seconds;
            } finally {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
        }
    }

    private double secondsToSend(Selector selector, int connections) throws IOException {
        List<SelectionKey> keys = new ArrayList<>();
        while (keys.size() < connections) {
            keys.add(connect(selector));
        }
        long start = System.nanoTime();
        for (SelectionKey key : keys) {
            sendNext(key);
        }
        for (int answered = 0; answered < sent; ) {
            if (selector.select(PATIENCE.toMillis()) == 0) {
                throw new IOException("No answer for " + PATIENCE);
            }
            for (SelectionKey key : selector.selectedKeys()) {
                if (key.isWritable()) {
                    write(key);
                } else if (readAnswer(key)) {
                    answered++;
                }
            }
            selector.selectedKeys().clear();
        }
        return Waiting.secondsSince(start);
    }

    private SelectionKey connect(Selector selector) throws IOException {
        SocketChannel socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.socket().setTcpNoDelay(true);
        return socket.configureBlocking(false).register(selector, 0);
    }

    private void sendNext(SelectionKey key) throws IOException {
        if (!unsent.hasNext()) {
            key.channel().close();
        } else {
            sent++;
            key.attach(new Exchange(unsent.next(), new StringBuilder()));
            write(key);
        }
    }

    private static void write(SelectionKey key) throws IOException {
        ByteBuffer request = ((Exchange) key.attachment()).request();
        ((SocketChannel) key.channel()).write(request);
        key.interestOps(request.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
    }

    /** Once the answer is whole, sends the next request and returns true. */
    private boolean readAnswer(SelectionKey key) throws IOException {
        if (((SocketChannel) key.channel()).read(input.clear()) < 0) {
            throw new EOFException("The server closed a connection without an answer");
        }
        String answer = ((Exchange) key.attachment())
                .answer()
                .append(new String(input.array(), 0, input.position(), ISO_8859_1))
                .toString();
        int headEnd = answer.indexOf("\r\n\r\n");
        if (headEnd < 0) {
            return false;
        }
        Matcher length = LENGTH.matcher(answer).region(0, headEnd);
        if (length.find()
                ? answer.length() < headEnd + 4 + Integer.parseInt(length.group(1))
                : !answer.endsWith("\r\n0\r\n\r\n")) {
            return false;
        }
        if (!answer.startsWith("HTTP/1.1 2")) {
            throw new IOException("A request was refused: " + answer.substring(0, Math.min(answer.length(), 600)));
        }
        if (CLOSE.matcher(answer).region(0, headEnd).find()) {
            key.channel().close();
            sendNext(connect(key.selector()));
        } else {
            sendNext(key);
        }
        return true;
    }
}
