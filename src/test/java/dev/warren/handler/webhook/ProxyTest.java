package dev.warren.handler.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.Authority;
import dev.warren.config.Trust;
import dev.warren.handler.HandlerFixtures;
import dev.warren.testing.RawHttpServer;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.WebhookServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(50)
class ProxyTest {
    @AutoClose("shutdownNow")
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://hooks.example.com/ | ''                    | true
            http://hooks.example.com/  | ''                    | false
            https://localhost/         | ''                    | false
            https://127.0.0.2/         | ''                    | false
            https://[::1]:8443/        | ''                    | false
            https://hooks.example.com/ | *                     | false
            https://Hooks.example.com/ | a, Example.com        | false
            https://hooks.example.com/ | .example.com          | false
            https://hooks.example.com/ | *.example.com         | false
            https://hooks.example.com/ | ample.com             | true
            https://hooks.example.com/ | hooks.example.com:443 | false
            https://hooks.example.com/ | hooks.example.com:80  | true
            https://192.0.2.130/       | 192.0.2.128/25        | false
            https://192.0.2.127/       | 192.0.2.128/25        | true
            """)
    void theVariablesChooseTheProxy(String url, String noProxy, boolean proxied) {
        Map<String, String> environment = Map.of("HTTPS_PROXY", "http://my_proxy:3128/", "no_proxy", noProxy);

        assertThat(ProxyVariables.proxyFor(Endpoint.parse(url).orElseThrow(), environment)
                        .orElse(null))
                .isEqualTo(proxied ? new Authority(null, "", "my_proxy", 3128) : null);
    }

    @Test
    void aProxyOfAnotherKindIsNamedAndNotShown() {
        Endpoint endpoint = Endpoint.parse("https://example.com").orElseThrow();

        assertThatThrownBy(() -> ProxyVariables.proxyFor(endpoint, Map.of("https_proxy", "socks5://me:hush@proxy")))
                .hasMessageStartingWith("HTTPS_PROXY is wrong")
                .hasMessageNotContaining("hush");
    }

    @Test
    void httpsGoesThroughOneTunnelAndTheReceiverSeesNoProxyLogin() throws Exception {
        SSLContext tls = Trust.context(HandlerFixtures.settings(
                Map.of("tls.ca-file", TestCertificates.authority().toString())));
        try (WebhookServer receiver = new WebhookServer(true);
                RawHttpServer proxy = new RawHttpServer(socket -> tunnel(socket, receiver.port()))) {
            Authority login = new Authority("me", "hush", "127.0.0.1", proxy.port());
            WebhookClient client =
                    new WebhookClient(Endpoint.parse(receiver.url()).orElseThrow(), login, tls, threads);

            for (int i = 0; i < 2; i++) {
                assertThat(client.post(Map.of(), new byte[1], Instant.now().plusSeconds(30)))
                        .isEqualTo(new CallResult.Response(204, Duration.ZERO, ""));
            }
            client.close();

            assertThat(proxy.requests()).singleElement().asString().startsWith("CONNECT localhost:" + receiver.port());
            assertThat(receiver.calls()).hasSize(2).allMatch(call -> call.header("Proxy-Authorization") == null);
        }
    }

    private void tunnel(Socket client, int port) throws IOException {
        try (Socket receiver = new Socket(InetAddress.getLoopbackAddress(), port)) {
            RawHttpServer.respond(client, "HTTP/1.1 200 Connected");
            var unused = threads.submit(() -> receiver.getInputStream().transferTo(client.getOutputStream()));
            client.getInputStream().transferTo(receiver.getOutputStream());
        }
    }
}
