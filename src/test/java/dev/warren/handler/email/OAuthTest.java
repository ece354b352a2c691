package dev.warren.handler.email;

import static dev.warren.handler.HandlerFixtures.assertOutage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.config.Trust;
import dev.warren.handler.HandlerFixtures;
import dev.warren.handler.Outcome;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.WebhookServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.subethamail.smtp.AuthenticationHandler;
import org.subethamail.smtp.AuthenticationHandlerFactory;
import org.subethamail.smtp.MessageContext;
import org.subethamail.smtp.RejectException;

@Timeout(50)
class OAuthTest {
    private static final String MAIL = "{\"to\": \"ann@example.com\", \"text\": \"Hello\"}";
    private static final String USER = "shop@example.com";
    private static final String SECRET = "s3cret~+&=";
    private static final String FIRST = "first.t0ken".repeat(20);
    private static final String SECOND = "second.t0ken".repeat(20);

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

    @AutoClose
    private final WebhookServer endpoint = new WebhookServer(true);

    @AutoClose
    private final SmtpServer server = new SmtpServer("starttls", new XOAuth2());

    private final Map<String, String> keys = new HashMap<>(Map.of(
            "queue.q.from",
            USER,
            "tls.ca-file",
            TestCertificates.authority().toString(),
            "smtp.host",
            "localhost",
            "smtp.port",
            Integer.toString(server.port()),
            "smtp.user",
            USER,
            "smtp.oauth.url",
            endpoint.url(),
            "smtp.oauth.client-id",
            "warren",
            "smtp.oauth.client-secret",
            SECRET,
            "smtp.oauth.scope",
            "https://mail.example.com/.default"));

    private volatile String validToken = FIRST;
    private Instant now = Instant.EPOCH;

    @Test
    void oneTokenServesSeveralConnections() throws Exception {
        EmailHandler handler = handler();
        issue(FIRST, "3599");

        assertThat(handler.probe()).isEmpty();
        assertThat(handler.handle(HandlerFixtures.of(MAIL))).isEqualTo(Outcome.HANDLED);

        assertThat(server.received()).hasSize(1);
        assertThat(server.connections()).isEqualTo(2);
        assertThat(endpoint.calls()).singleElement().satisfies(call -> {
            assertThat(call.header("Content-type")).isEqualTo("application/x-www-form-urlencoded");
            assertThat(new String(call.body(), UTF_8))
                    .isEqualTo("grant_type=client_credentials&client_id=warren&client_secret=s3cret%7E%2B%26%3D"
                            + "&scope=https%3A%2F%2Fmail.example.com%2F.default");
        });
    }

    @ParameterizedTest
    @CsvSource({"1000, 900", "\"1000\", 900", "null, 270"})
    void aTokenIsRenewedBeforeItExpires(String expiresIn, int renewedAfter) throws Exception {
        Settings settings = HandlerFixtures.settings(keys);
        OAuthTokens tokens =
                new OAuthTokens(settings.keys().under("smtp.oauth."), Trust.context(settings), scheduler, () -> now);
        Instant deadline = Instant.now().plusSeconds(40);
        issue(FIRST, expiresIn);
        issue(SECOND, expiresIn);

        assertThat(tokens.get(deadline)).isEqualTo(FIRST);
        now = now.plusSeconds(renewedAfter - 1);
        assertThat(tokens.get(deadline)).isEqualTo(FIRST);
        now = now.plusSeconds(1);
        assertThat(tokens.get(deadline)).isEqualTo(SECOND);
    }

    @Test
    void aRefusedTokenIsReplacedAndNotQuoted() throws Exception {
        EmailHandler handler = handler();
        validToken = SECOND;
        issue(FIRST, "3599");
        issue(SECOND, "3599");

        assertThat(outage(handler, "login was refused: 535 5.7.3")).endsWith("AUTH XOAUTH2 ... has ...");
        assertThat(handler.handle(HandlerFixtures.of(MAIL))).isEqualTo(Outcome.HANDLED);
    }

    @Test
    void anEndpointThatIssuesNoTokenIsAnOutage() throws Exception {
        EmailHandler handler = handler();
        endpoint.stop();
        outage(handler, "token endpoint localhost:" + endpoint.port() + " cannot be reached");

        endpoint.start();
        answer(401, "{\"error\": \"invalid_client\", \"error_description\": \"AADSTS7000215: not " + SECRET + "\"}");
        outage(handler, "HTTP 401 with no token, invalid_client, AADSTS7000215");
        answer(503, "<html>Down</html>");
        outage(handler, "HTTP 503");
        answer(200, "{\"access_token\": \"" + FIRST);
        outage(handler, "HTTP 200 with no token");
        CompletableFuture<Void> givenUp = new CompletableFuture<>();
        endpoint.answer(exchange -> givenUp.join());
        assertOutage(handler.handle(HandlerFixtures.within(Duration.ofSeconds(4), MAIL)), "token endpoint");
        givenUp.complete(null);

        issue(FIRST, "3599");
        assertThat(handler.handle(HandlerFixtures.of(MAIL))).isEqualTo(Outcome.HANDLED);
        assertThat(server.received()).hasSize(1);
    }

    @Test
    void theSecretGoesOnlyToAnEndpointWithTheRightCertificate() throws Exception {
        keys.put("smtp.oauth.url", endpoint.url().replace("localhost", "127.0.0.1"));

        outage(handler(), "No subject alternative names");

        assertThat(endpoint.calls()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            smtp.oauth.url           | http://localhost/s3cret | https://
            smtp.oauth.url           | ''                      | is not set
            smtp.oauth.client-id     | ''                      | is not set
            smtp.oauth.client-secret | ''                      | is not set
            smtp.user                | ''                      | is not set
            smtp.password            | s3cret                  | left out
            """)
    void aWrongSettingIsNamed(String key, String value, String error) {
        keys.put(key, value);

        assertThatThrownBy(this::handler)
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("warren." + key, error)
                .hasMessageNotContaining("s3cret");
    }

    private EmailHandler handler() {
        Settings settings = HandlerFixtures.settings(keys);
        return new EmailHandler(settings.queues().get(0), SmtpSettings.read(settings, scheduler), scheduler);
    }

    private static String outage(EmailHandler handler, String inCause) throws Exception {
        Outcome.Outage outage = assertOutage(handler.handle(HandlerFixtures.of(MAIL)), inCause);
        assertThat(outage.toString()).doesNotContain("s3cret", "t0ken");
        return outage.cause();
    }

    private void issue(String token, String expiresIn) {
        answer(
                200,
                "{\"token_type\": \"Bearer\", \"access_token\": \"%s\", \"expires_in\": %s}"
                        .formatted(token, expiresIn));
    }

    private void answer(int status, String body) {
        endpoint.answer(exchange -> {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        });
    }

    /** Like Microsoft 365, it offers LOGIN too, and takes no password. Its refusal quotes all that it was sent. */
    private final class XOAuth2 implements AuthenticationHandlerFactory, AuthenticationHandler {
        @Override
        public List<String> getAuthenticationMechanisms() {
            return List.of("LOGIN", "XOAUTH2");
        }

        @Override
        public AuthenticationHandler create() {
            return this;
        }

        @Override
        public Optional<String> auth(String command, MessageContext context) throws RejectException {
            String expected = "user=" + USER + "\1auth=Bearer " + validToken + "\1\1";
            if (!command.equals("AUTH XOAUTH2 " + Base64.getEncoder().encodeToString(expected.getBytes(UTF_8)))) {
                throw new RejectException(535, "5.7.3 " + command + " has " + FIRST);
            }
            return Optional.empty();
        }

        @Override
        public Object getIdentity() {
            return USER;
        }
    }
}
