package dev.warren.testing;

import dev.warren.config.Settings;
import dev.warren.config.Trust;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.http.NettyWrapper;
import no.nav.security.mock.oauth2.http.OAuth2HttpRequest;
import no.nav.security.mock.oauth2.http.OAuth2HttpResponse;
import no.nav.security.mock.oauth2.http.Route;
import no.nav.security.mock.oauth2.http.Ssl;
import no.nav.security.mock.oauth2.http.SslKeystore;
import no.nav.security.mock.oauth2.token.OAuth2TokenProvider;
import okhttp3.Headers;

/** An OpenID Connect provider on loopback, over TLS. Its login form takes any user and claims. It is down until started. */
public final class OidcProvider implements AutoCloseable {
    public static final String SECRET = "the-clients-secret";

    private final int port = WarrenServer.freePort();
    private final Map<String, OAuth2HttpRequest> lastRequests = new ConcurrentHashMap<>();
    private final Map<String, OAuth2HttpResponse> replacements = new ConcurrentHashMap<>();
    private MockOAuth2Server server;
    private HttpClient http;

    public String issuer() {
        return "https://localhost:" + port + "/company";
    }

    public WarrenServer configure(WarrenServer warren) {
        return warren.env("WARREN_TLS_CA_FILE", TestCertificates.authority().toString())
                .env("WARREN_OIDC_ISSUER", issuer())
                .env("WARREN_OIDC_CLIENT_ID", "warren")
                .env("WARREN_OIDC_CLIENT_SECRET", SECRET);
    }

    /** Unless it runs. */
    public void start() {
        if (server != null) {
            return;
        }
        Ssl tls = new Ssl(new SslKeystore(
                TestCertificates.KEY_STORE_PASSWORD,
                TestCertificates.keyStore().toFile(),
                SslKeystore.KeyStoreType.PKCS12,
                TestCertificates.KEY_STORE_PASSWORD));
        // The library's own login page loads a font from the internet.
        String page = "src/test/resources/provider-login.html";
        server = new MockOAuth2Server(
                new OAuth2Config(true, page, null, false, new OAuth2TokenProvider(), Set.of(), new NettyWrapper(tls)),
                new Replacing());
        server.start(InetAddress.getLoopbackAddress(), port);
        Map<String, String> trusting = Map.of(
                "warren.broker.uri",
                "amqp://localhost",
                "warren.tls.ca-file",
                TestCertificates.authority().toString());
        http = HttpClient.newBuilder()
                .sslContext(Trust.context(Settings.read(List.of(), trusting::get, Set.of())))
                .build();
    }

    /** Posts the login form at that address, and returns the path and query to which the browser is sent back. */
    public String logIn(String address, String user, String claims) throws IOException, InterruptedException {
        HttpRequest form = HttpRequest.newBuilder(URI.create(address))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(
                        "username=" + Api.encode(user) + "&claims=" + Api.encode(claims)))
                .build();
        URI back = URI.create(http.send(form, HttpResponse.BodyHandlers.discarding())
                .headers()
                .firstValue("Location")
                .orElseThrow());
        return back.getRawPath() + "?" + back.getRawQuery();
    }

    /** Replaces the next answer of an endpoint, such as {@code token}. */
    public void answerOnce(String endpoint, int status, String json) {
        replacements.put(
                endpoint, new OAuth2HttpResponse(Headers.of("Content-Type", "application/json"), status, json, null));
    }

    public OAuth2HttpRequest lastRequest(String endpoint) {
        return lastRequests.get(endpoint);
    }

    @Override
    public void close() {
        if (server != null) {
            server.shutdown();
            server = null;
        }
    }

    private final class Replacing implements Route {
        @Override
        public boolean match(OAuth2HttpRequest request) {
            lastRequests.put(endpoint(request), request);
            return replacements.containsKey(endpoint(request));
        }

        @Override
        public OAuth2HttpResponse invoke(OAuth2HttpRequest request) {
            return replacements.remove(endpoint(request));
        }

        private static String endpoint(OAuth2HttpRequest request) {
            return request.getUrl().encodedPath().replaceFirst(".*/", "");
        }
    }
}
