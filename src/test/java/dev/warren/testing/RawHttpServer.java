package dev.warren.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A loopback server that reads each connection's first request, up to 1 KiB of body, and hands the test the socket. */
public final class RawHttpServer implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 1024;
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

    public interface Responder {
        void respond(Socket socket) throws IOException;
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requests = new CopyOnWriteArrayList<>();

    public RawHttpServer(Responder responder) throws IOException {
        threads.execute(() -> serve(responder));
    }

    public static void respond(Socket socket, String statusLine) throws IOException {
        socket.getOutputStream().write((statusLine + "\r\nContent-Length: 0\r\n\r\n").getBytes(ISO_8859_1));
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port() + "/hook";
    }

    /** The request line and headers of each. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    private void serve(Responder responder) {
        try (Socket socket = listener.accept()) {
            threads.execute(() -> serve(responder));
            requests.add(read(socket.getInputStream()));
            responder.respond(socket);
        } catch (IOException closed) {
            // The client or the test has finished.
        }
    }

    private static String read(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        Matcher length = LENGTH.matcher(head);
        long bytes = length.find() ? Long.parseLong(length.group(1)) : 0;
        in.skipNBytes(Math.min(bytes, MAX_BODY_BYTES));
        return head.toString();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
