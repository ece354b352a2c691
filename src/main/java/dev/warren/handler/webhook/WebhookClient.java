package dev.warren.handler.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.warren.config.Authority;
import dev.warren.config.SettingsSection;
import dev.warren.handler.IoDeadline;
import dev.warren.message.Texts;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.ProxySelector;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.ContextBuilder;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpHead;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.EndpointDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends requests to one endpoint, each on its caller's thread, and keeps connections open between them. */
public final class WebhookClient {
    private static final Duration MAX_CONNECT = Duration.ofSeconds(10);
    private static final Duration MAX_BODY_READ = Duration.ofMillis(250);
    private static final int MAX_BODY_BYTES = 64 << 10;

    /** A firewall may forget a connection that is idle for longer, and the next call on it would time out. */
    private static final TimeValue MAX_IDLE = TimeValue.ofSeconds(30);

    /** The context attribute with a {@link Runnable} for the moment when proxy and TLS have been set up. */
    private static final String ON_CONNECTED = "warren.connected";

    private final Endpoint endpoint;
    private final @Nullable Authority proxy;
    private final ScheduledExecutorService scheduler;
    private final CloseableHttpClient pooled;
    private final CloseableHttpClient unpooled;

    WebhookClient(Endpoint endpoint, @Nullable Authority proxy, SSLContext tls, ScheduledExecutorService scheduler) {
        this.endpoint = endpoint;
        this.proxy = proxy;
        this.scheduler = scheduler;
        pooled = builder(tls, proxy).build();
        unpooled = builder(tls, proxy)
                .setConnectionReuseStrategy((request, response, context) -> false)
                .build();
    }

    /** For the address in the key {@code url}, through the proxy that the environment names for it. */
    public static WebhookClient of(
            SettingsSection keys, SSLContext tls, Map<String, String> environment, ScheduledExecutorService scheduler) {
        Endpoint endpoint = Endpoint.read(keys);
        return new WebhookClient(
                endpoint, ProxyVariables.proxyFor(endpoint, environment).orElse(null), tls, scheduler);
    }

    /**
     * A receiver may close a kept connection at any moment, and Warren cannot know whether it had read the request by
     * then. So that request is sent once more, on a new connection.
     */
    public CallResult post(Map<String, String> headers, byte[] body, Instant deadline) {
        HttpClientContext context = context();
        CallResult result = execute(pooled, request(headers, body), context, deadline);
        boolean closed = result instanceof CallResult.Disconnected
                || (result instanceof CallResult.Response response
                        && response.status() == HttpStatus.SC_REQUEST_TIMEOUT);
        return closed && reusedConnection(context)
                ? execute(unpooled, request(headers, body), context(), deadline)
                : result;
    }

    /** Asks for the root, since some receivers take any request to their path for a call. */
    CallResult head(Instant deadline) {
        return execute(unpooled, new HttpHead(endpoint.root()), context(), deadline);
    }

    public void close() {
        pooled.close(CloseMode.IMMEDIATE);
        unpooled.close(CloseMode.IMMEDIATE);
    }

    @Override
    public String toString() {
        return proxy == null ? endpoint.toString() : endpoint + " (through the proxy " + proxy + ")";
    }

    private HttpPost request(Map<String, String> headers, byte[] body) {
        HttpPost request = new HttpPost(endpoint.uri());
        headers.forEach(request::setHeader);
        endpoint.authority().authorization().ifPresent(value -> request.setHeader("Authorization", value));
        request.setEntity(new HttpEntityWrapper(new ByteArrayEntity(body, null)) {
            @Override
            public void writeTo(OutputStream out) {
                try {
                    super.writeTo(out);
                } catch (IOException ignored) {
                    // A receiver may answer 413 or 401 and close without reading the body. If it has not answered,
                    // reading the response fails next.
                }
            }
        });
        return request;
    }

    private CallResult execute(
            CloseableHttpClient client, HttpUriRequestBase request, HttpClientContext context, Instant deadline) {
        AtomicBoolean connected = new AtomicBoolean();
        IoDeadline timer = new IoDeadline(scheduler, IoDeadline.forConnecting(MAX_CONNECT, deadline), request::cancel);
        context.setAttribute(ON_CONNECTED, (Runnable) () -> {
            connected.set(true);
            timer.moveTo(deadline);
        });
        try (timer) {
            ClassicHttpResponse response = client.executeOpen(null, request, context);
            timer.moveTo(Instant.now().plus(MAX_BODY_READ));
            String body = readBody(request, response);
            return connected.get()
                    ? new CallResult.Response(response.getCode(), retryAfter(response), body)
                    : new CallResult.NotConnected("the proxy answered HTTP " + response.getCode());
        } catch (IOException | IllegalStateException e) {
            // The client throws the latter when a request is cancelled between two of its steps.
            if (!connected.get()) {
                return new CallResult.NotConnected(timer.expired() ? "no connection was made in time" : reason(e));
            }
            return timer.expired() ? new CallResult.TimedOut() : new CallResult.Disconnected(reason(e));
        }
    }

    /** A body that is read to its end returns the connection to the pool. Cancelling closes any other. */
    private static String readBody(HttpUriRequestBase request, ClassicHttpResponse response) {
        try {
            return response.getEntity() == null
                    ? ""
                    : new String(response.getEntity().getContent().readNBytes(MAX_BODY_BYTES), UTF_8);
        } catch (IOException e) {
            // The status counts, however the body ends.
            return "";
        } finally {
            request.cancel();
        }
    }

    private static Duration retryAfter(ClassicHttpResponse response) {
        Header retryAfter = response.getFirstHeader("Retry-After");
        Header date = response.getFirstHeader("Date");
        return retryAfter == null
                ? Duration.ZERO
                : RetryAfter.parse(retryAfter.getValue(), date == null ? "" : date.getValue(), Instant.now());
    }

    private static boolean reusedConnection(HttpClientContext context) {
        EndpointDetails connection = context.getEndpointDetails();
        int requestsOfOneCall = context.getHttpRoute().isTunnelled() ? 2 : 1;
        return connection != null && connection.getRequestCount() > requestsOfOneCall;
    }

    private static String reason(Exception e) {
        if (e instanceof UnknownHostException) {
            return "the host name is unknown";
        }
        return e instanceof ConnectException ? "no connection could be made" : Texts.reason(e);
    }

    private HttpClientContext context() {
        if (proxy == null || proxy.user() == null) {
            return HttpClientContext.create();
        }
        UsernamePasswordCredentials login =
                new UsernamePasswordCredentials(proxy.user(), proxy.password().toCharArray());
        return ContextBuilder.create().preemptiveBasicAuth(host(proxy), login).build();
    }

    private static HttpHost host(Authority proxy) {
        return new HttpHost(proxy.host(), proxy.port() < 0 ? 80 : proxy.port());
    }

    private static HttpClientBuilder builder(SSLContext tls, @Nullable Authority proxy) {
        Http1Config headerLimits = Http1Config.custom()
                .setMaxLineLength(32 << 10)
                .setMaxHeaderCount(200)
                .build();
        // The queue's workers limit the connections, and its timeout limits each call.
        PoolingHttpClientConnectionManagerBuilder connections = PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnTotal(Integer.MAX_VALUE)
                .setMaxConnPerRoute(Integer.MAX_VALUE)
                .setDefaultSocketConfig(
                        SocketConfig.custom().setSoTimeout(Timeout.DISABLED).build())
                .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                        .http1Config(headerLimits)
                        .build())
                .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls, HostnameVerificationPolicy.BUILTIN, null));
        HttpClientBuilder builder = HttpClientBuilder.create()
                .setConnectionManager(connections.build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setAuthenticationEnabled(proxy != null && proxy.user() != null)
                        .setConnectionKeepAlive(MAX_IDLE)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .setUserAgent("Warren")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .disableConnectionState()
                .addExecInterceptorLast(ON_CONNECTED, (request, scope, chain) -> {
                    ((Runnable) requireNonNull(scope.clientContext.getAttribute(ON_CONNECTED))).run();
                    return chain.proceed(request, scope);
                });
        return proxy == null ? builder.setProxySelector(ProxySelector.getDefault()) : builder.setProxy(host(proxy));
    }
}
