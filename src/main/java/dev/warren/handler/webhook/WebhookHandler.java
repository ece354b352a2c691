package dev.warren.handler.webhook;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Authority;
import dev.warren.config.SettingsSection;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** POSTs a message's exact bytes, and tells from the status what comes next. */
final class WebhookHandler implements Handler {
    private static final Set<Integer> PERMANENT = Set.of(400, 410, 413, 415, 422);

    /** Warren itself is refused, or a gateway cannot reach the receiver. Those above 511 are Cloudflare's. */
    private static final Set<Integer> OUTAGE = Set.of(401, 402, 403, 407, 502, 511, 521, 522, 523, 525, 526, 530);

    /** After a gateway's time-out the receiver may be working on the call, so a single one is no outage. */
    private static final Set<Integer> OVERLOADED = Set.of(429, 503, 504, 524);

    private static final Duration MAX_PROBE = Duration.ofSeconds(10);
    private static final Pattern ESCAPED_IN_ID = Pattern.compile("[^!-$&-~]+");

    /** Servers refuse a request whose headers are too long. */
    private static final int MAX_ID_HEADER = 2_000;

    private final WebhookClient client;
    private final Signer signer;
    private final InstantSource clock;
    private final Throttle throttle;

    WebhookHandler(
            SettingsSection keys,
            SSLContext tls,
            Map<String, String> environment,
            ScheduledExecutorService scheduler,
            InstantSource clock) {
        this(new Signer(keys), WebhookClient.of(keys, tls, environment, scheduler), clock);
    }

    WebhookHandler(Signer signer, WebhookClient client, InstantSource clock) {
        this.signer = signer;
        this.client = client;
        this.clock = clock;
        this.throttle = new Throttle(clock);
    }

    @Override
    public Outcome handle(InboundMessage message) throws GeneralSecurityException {
        Optional<Outcome.Outage> pause = throttle.pause();
        if (pause.isPresent()) {
            return pause.get();
        }
        byte[] body = message.envelope().payload();
        CallResult result = client.post(headers(message, body), body, message.deadline());
        if (result instanceof CallResult.Response response) {
            return outcome(message, response);
        }
        if (result instanceof CallResult.NotConnected failure) {
            return new Outcome.Outage(unreachable(failure.reason()));
        }
        if (result instanceof CallResult.Disconnected failure) {
            Outcome.Failed failed = Outcome.retry(sentence("closed the connection: " + failure.reason()));
            // If the receiver answers another request, this very message may be what makes it close the connection.
            Instant deadline =
                    Collections.min(List.of(message.deadline(), Instant.now().plus(MAX_PROBE)));
            return client.head(deadline) instanceof CallResult.Response
                    ? failed
                    : new Outcome.Outage(unreachable(failure.reason()), failed);
        }
        return Instant.now().isBefore(message.deadline())
                ? new Outcome.Outage(sentence("had not answered when the worker was interrupted."))
                : Outcome.retry(sentence("did not answer within the queue's timeout."));
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    /** A connection is enough. What a server answers for its root, if anything, says nothing of the webhook's path. */
    @Override
    public Optional<Outcome.Outage> probe() {
        return throttle.pause()
                .or(() -> client.head(Instant.now().plus(MAX_PROBE)) instanceof CallResult.NotConnected failure
                        ? Optional.of(new Outcome.Outage(unreachable(failure.reason())))
                        : Optional.empty());
    }

    @Override
    public void close() {
        client.close();
    }

    private Map<String, String> headers(InboundMessage message, byte[] body) throws GeneralSecurityException {
        AMQP.BasicProperties properties = message.envelope().properties();
        Map<String, String> headers = new LinkedHashMap<>(signer.headers(message, body, clock.instant()));
        headers.putAll(ContentHeaders.of(properties.getContentType(), properties.getContentEncoding(), body));
        String id = ESCAPED_IN_ID.matcher(message.id()).replaceAll(text -> Authority.encode(text.group()));
        if (id.length() <= MAX_ID_HEADER) {
            headers.put("Warren-Message-Id", id);
        }
        W3CTraceContextPropagator.getInstance()
                .inject(Context.current(), headers, (same, name, value) -> headers.put(name, value));
        return headers;
    }

    private Outcome outcome(InboundMessage message, CallResult.Response response) {
        int status = response.status();
        if (OVERLOADED.contains(status)
                || (OUTAGE.contains(status) && !response.retryAfter().isZero())) {
            return throttle.slowDown(message.id(), failure(response));
        }
        throttle.reset();
        if (status / 100 == 2) {
            return Outcome.HANDLED;
        }
        Outcome.Failed failure = failure(response);
        return OUTAGE.contains(status) ? new Outcome.Outage(failure.error(), failure) : failure;
    }

    private Outcome.Failed failure(CallResult.Response response) {
        int status = response.status();
        String error =
                sentence("answered HTTP " + status + (status / 100 == 3 ? ", and redirects are not followed." : "."));
        return PERMANENT.contains(status)
                ? Outcome.permanent(error)
                : Outcome.retry(error).withNotBefore(response.retryAfter());
    }

    private String unreachable(String reason) {
        return sentence("cannot be reached: " + reason);
    }

    private String sentence(String predicate) {
        return "The webhook at " + client + " " + predicate;
    }
}
