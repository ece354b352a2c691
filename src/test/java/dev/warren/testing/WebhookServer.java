package dev.warren.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A real HTTP server on loopback that records POSTs, and whose answers a test can script. */
public final class WebhookServer implements AutoCloseable {
    public static final String SECRET =
            "whsec_" + Base64.getEncoder().encodeToString("a key that only the tests use".getBytes(UTF_8));

    public record Call(URI uri, Map<String, List<String>> headers, byte[] body, Instant at, int clientPort) {
        public String header(String name) {
            return headers.containsKey(name) ? headers.get(name).get(0) : null;
        }

        /** Throws unless the Standard Webhooks library accepts the call. */
        public void verify() throws Exception {
            new Webhook(SECRET).verify(new String(body, UTF_8), headers);
        }
    }

    private final boolean tls;
    private final Deque<HttpHandler> script = new ConcurrentLinkedDeque<>();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private volatile Consumer<Call> listener = call -> {};
    private ExecutorService threads;
    private HttpServer server;
    private int port;

    public WebhookServer() {
        this(false);
    }

    /** TLS uses the certificate of {@link TestCertificates}. */
    public WebhookServer(boolean tls) {
        this.tls = tls;
        start();
    }

    public int port() {
        return port;
    }

    public String url() {
        return (tls ? "https" : "http") + "://localhost:" + port + "/hook";
    }

    /** Adds an answer to the script, with header names and values in turn. When the script runs out, POSTs get 204. */
    public void answer(int status, String... headers) {
        answer(exchange -> {
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            exchange.sendResponseHeaders(status, -1);
        });
    }

    public void answer(HttpHandler answer) {
        script.add(answer);
    }

    /** The listener gets each call before it is answered. */
    public void listen(Consumer<Call> listener) {
        this.listener = listener;
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    /** Starts again on the same port, keeping script and calls. */
    public void start() {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
            server = tls ? HttpsServer.create(address, 0) : HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(TestCertificates.serverContext()));
        }
        threads = Executors.newCachedThreadPool();
        server.setExecutor(threads);
        server.createContext("/hook", this::serve);
        server.start();
        port = server.getAddress().getPort();
    }

    public void stop() {
        threads.shutdownNow();
        server.stop(0);
    }

    @Override
    public void close() {
        stop();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            int clientPort = exchange.getRemoteAddress().getPort();
            Call call =
                    new Call(exchange.getRequestURI(), exchange.getRequestHeaders(), body, Instant.now(), clientPort);
            calls.add(call);
            listener.accept(call);
            HttpHandler answer = script.poll();
            if (answer == null) {
                exchange.sendResponseHeaders(204, -1);
            } else {
                answer.handle(exchange);
            }
        }
    }
}
