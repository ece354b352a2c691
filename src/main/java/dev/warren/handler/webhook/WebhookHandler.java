package dev.warren.handler.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.QueueSettings;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** POSTs a message's exact bytes, and tells from the status what comes next. */
final class WebhookHandler implements Handler {
    private static final Set<Integer> PERMANENT = Set.of(400, 410, 413, 415, 422);
    private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);
    private static final int MOST_REMEMBERED = 1_000;
    private static final Pattern MEDIA_TYPE = Pattern.compile("[ -~]+");

    /** Producers also put a charset in AMQP's content encoding, which HTTP's must not have. */
    private static final Pattern COMPRESSION = Pattern.compile("(?i)gzip|deflate|br|zstd");

    private final Endpoint endpoint;
    private final Signer signer;
    private final Duration toConnect;
    private final HttpClient.Builder builder;
    private final AtomicLong answers = new AtomicLong();
    private final Map<String, Long> answersAtLastBreak = new ConcurrentHashMap<>();
    private @Nullable HttpClient client;

    WebhookHandler(QueueSettings queue, SSLContext tls, Executor executor) {
        endpoint = Endpoint.read(queue.keys());
        signer = new Signer(queue.keys());
        toConnect = Collections.min(List.of(LONGEST_CONNECT, queue.timeout().dividedBy(2)));
        builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(toConnect)
                .sslContext(tls)
                .executor(executor);
    }

    @Override
    public Outcome handle(InboundMessage job) throws GeneralSecurityException, InterruptedException {
        try {
            HttpResponse<?> response = exchange(request(job), Duration.between(Instant.now(), job.deadline()));
            answers.incrementAndGet();
            answersAtLastBreak.remove(job.id());
            return outcome(response);
        } catch (IOException e) {
            if (noConnection(e)) {
                return outage(e);
            }
            if (e instanceof HttpTimeoutException) {
                return Outcome.retry("The webhook at " + endpoint + " did not answer within the queue's timeout.");
            }
            // If the receiver answers another request, this very message may be what makes it hang up.
            return knock().isPresent() && !othersWereAnswered(job)
                    ? outage(e)
                    : Outcome.retry("The webhook at " + endpoint + " broke off: " + reason(e));
        }
    }

    @Override
    public boolean outsideOnly() {
        return true;
    }

    /** A connection is enough: some servers never answer for a path that they do not know. */
    @Override
    public Optional<Outcome.Outage> probe() {
        try {
            return knock().filter(WebhookHandler::noConnection).map(this::outage);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of(outage(e));
        }
    }

    /** The client has one thread of its own. Before Java 21 that ends only when nothing refers to the client. */
    @Override
    public synchronized void close() {
        Object closing = client;
        client = null;
        if (closing instanceof AutoCloseable closeable) {
            try {
                closeable.close();
            } catch (Exception e) {
                throw new IllegalStateException("Could not close the HTTP client", e);
            }
        }
    }

    /** Made at first use, so that a start-up that fails leaves no thread behind. */
    private synchronized HttpClient client() {
        if (client == null) {
            client = builder.build();
        }
        return client;
    }

    private HttpRequest.Builder request(InboundMessage job) throws GeneralSecurityException {
        Envelope message = job.envelope();
        HttpRequest.Builder request = endpoint.call().POST(HttpRequest.BodyPublishers.ofByteArray(message.body()));
        String type =
                requireNonNullElse(message.properties().getContentType(), "").strip();
        request.header("Content-Type", MEDIA_TYPE.matcher(type).matches() ? type : "application/json");
        String encoding = requireNonNullElse(message.properties().getContentEncoding(), "")
                .strip();
        if (COMPRESSION.matcher(encoding).matches()) {
            request.header("Content-Encoding", encoding);
        }
        signer.sign(request, job.id(), message.body());
        W3CTraceContextPropagator.getInstance()
                .inject(Context.current(), request, (same, name, value) -> request.header(name, value));
        return request;
    }

    /** The time-out covers connecting, sending and the answer's headers. */
    private HttpResponse<?> exchange(HttpRequest.Builder request, Duration timeout)
            throws IOException, InterruptedException {
        request.timeout(Collections.max(List.of(timeout, Duration.ofMillis(1))));
        HttpResponse<IgnoredBody> response = client().send(request.build(), headers -> new IgnoredBody());
        response.body().dismiss();
        return response;
    }

    /** Since this message was last cut off. It tells that the receiver is up where that one ignores a knock. */
    private boolean othersWereAnswered(InboundMessage job) {
        if (answersAtLastBreak.size() > MOST_REMEMBERED) {
            answersAtLastBreak.clear();
        }
        long now = answers.get();
        Long before = answersAtLastBreak.put(job.id(), now);
        return before != null && before < now;
    }

    /** Empty if there was an answer. */
    private Optional<IOException> knock() throws InterruptedException {
        try {
            exchange(endpoint.knock(), toConnect);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }

    private static boolean noConnection(IOException e) {
        return e instanceof ConnectException
                || e instanceof HttpConnectTimeoutException
                || e instanceof SSLHandshakeException;
    }

    private Outcome outcome(HttpResponse<?> response) {
        int status = response.statusCode();
        if (status / 100 == 2) {
            return Outcome.HANDLED;
        }
        String error = "The webhook at " + endpoint + " answered HTTP " + status
                + (status / 100 == 3 ? ", and redirects are not followed." : ".");
        String retryAfter = response.headers().firstValue("Retry-After").orElse("");
        return PERMANENT.contains(status)
                ? Outcome.permanent(error)
                : Outcome.retry(error).withNotBefore(RetryAfter.parse(retryAfter, Instant.now()));
    }

    private Outcome.Outage outage(Exception e) {
        return new Outcome.Outage("The webhook at " + endpoint + " cannot be reached: " + reason(e));
    }

    /** The client's exceptions for a failed connection have no message. */
    private static String reason(Exception e) {
        if (Texts.causes(e).stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "the host name is unknown";
        }
        return e instanceof ConnectException ? "no connection could be made" : Texts.reason(e);
    }
}
