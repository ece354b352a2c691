package dev.warren.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.Authority;
import dev.warren.config.Settings;
import dev.warren.config.Trust;
import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URL;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Sends requests to the management API. Java 17's {@code HttpClient} cannot be closed, so its thread would outlive an undeploy. */
final class ManagementClient {
    private static final int CONNECT_MILLIS = 3000;

    /** Without the login, so that no exception can quote it. Null if there is no management API. */
    private final @Nullable String base;

    private final boolean guessed;
    private final @Nullable String authorization;
    private final @Nullable SSLSocketFactory tls;

    ManagementClient(Settings settings) {
        this(settings, settings.management());
    }

    ManagementClient(Settings settings, @Nullable URI uri) {
        base = uri == null ? null : base(uri);
        guessed = settings.management() == null;
        authorization = uri == null
                ? null
                : Authority.of(uri).flatMap(Authority::authorization).orElse(null);
        tls = uri != null && "https".equalsIgnoreCase(uri.getScheme())
                ? Trust.brokerContext(settings).getSocketFactory()
                : null;
    }

    /**
     * Calls a path under {@code /api/}, and returns the answer's body.
     *
     * @param deadline by {@link System#nanoTime}
     */
    byte[] call(String method, String path, @Nullable JsonObject body, long deadline, int maxBytes)
            throws ManagementException {
        if (base == null) {
            throw new ManagementException("WARREN_BROKER_MANAGEMENT_URI is not set.");
        }
        String resource = "/api/" + Texts.forLog(path.split("\\?", 2)[0]);
        try {
            HttpURLConnection request = request(base + path, deadline);
            try {
                request.setRequestMethod(method);
                if (body != null) {
                    request.setRequestProperty("Content-Type", "application/json");
                    request.setDoOutput(true);
                    request.getOutputStream().write(body.toString().getBytes(UTF_8));
                }
                int status = request.getResponseCode();
                if (status == 401 || status == 403) {
                    throw new ManagementException("The management API refuses the login for " + resource + " (HTTP "
                            + status + "): check its password, its monitoring tag and its permissions.");
                }
                if (status / 100 != 2) {
                    throw new ManagementException(
                            "The management API answers " + resource + " with HTTP " + status + ".");
                }
                return body(request.getInputStream(), resource, deadline, maxBytes);
            } finally {
                request.disconnect();
            }
        } catch (SocketTimeoutException e) {
            throw new ManagementException("The management API did not answer " + resource + " in time.");
        } catch (IOException | RuntimeException e) {
            // HttpURLConnection reports a port out of range with a runtime exception.
            throw new ManagementException(
                    "The management API at " + base + " cannot be reached: " + Texts.reason(e) + ".");
        }
    }

    private HttpURLConnection request(String url, long deadline) throws IOException {
        int millis = millisUntil(deadline);
        URL address = URI.create(url).toURL();
        // Nobody has asked for the broker's login to go through the JVM's HTTP proxy.
        HttpURLConnection request =
                (HttpURLConnection) (guessed ? address.openConnection(Proxy.NO_PROXY) : address.openConnection());
        if (tls != null && request instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
        }
        request.setConnectTimeout(Math.min(CONNECT_MILLIS, millis));
        request.setReadTimeout(millis);
        request.setInstanceFollowRedirects(false);
        request.setRequestProperty("Accept", "application/json");
        // A kept connection would start the JDK's keep-alive thread.
        request.setRequestProperty("Connection", "close");
        if (authorization != null) {
            request.setRequestProperty("Authorization", authorization);
        }
        return request;
    }

    private static byte[] body(InputStream in, String resource, long deadline, int maxBytes)
            throws IOException, ManagementException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] chunk = new byte[16_384];
        for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
            body.write(chunk, 0, length);
            if (body.size() > maxBytes) {
                throw new ManagementException(
                        "The broker is too large: " + resource + " is more than the doctor reads.");
            }
            millisUntil(deadline);
        }
        return body.toByteArray();
    }

    private static int millisUntil(long deadline) throws SocketTimeoutException {
        long millis = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
        if (millis <= 0) {
            throw new SocketTimeoutException();
        }
        return (int) millis;
    }

    /** Keeps a path prefix, and takes the address with or without {@code /api}. */
    private static String base(URI uri) {
        return uri.getScheme() + "://" + Authority.of(uri).orElseThrow()
                + uri.getRawPath().replaceFirst("(/api)?/*$", "") + "/api/";
    }
}
