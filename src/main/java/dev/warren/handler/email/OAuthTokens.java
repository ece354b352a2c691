package dev.warren.handler.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.SettingsSection;
import dev.warren.handler.webhook.CallResult;
import dev.warren.handler.webhook.WebhookClient;
import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Gets access tokens by the client credentials grant (RFC 6749, 4.4), and keeps each for nine tenths of its life. */
final class OAuthTokens implements SmtpSecret {
    private static final Map<String, String> HEADERS =
            Map.of("Content-Type", "application/x-www-form-urlencoded", "Accept", "application/json");

    private static final int UNSTATED_LIFE_SECONDS = 300;

    /** The RFC's error codes, and Microsoft's. The rest of a refusal is not shown, as it may quote the request. */
    private static final Pattern ERROR_CODE =
            Pattern.compile("\\b((invalid|unauthorized|unsupported)_[a-z_]{1,20}|AADSTS\\d{1,10})\\b");

    private final WebhookClient endpoint;
    private final byte[] request;
    private final InstantSource clock;
    private String token = "";
    private volatile Instant renewAt = Instant.MIN;

    OAuthTokens(SettingsSection keys, SSLContext tls, ScheduledExecutorService scheduler, InstantSource clock) {
        String format = "the token endpoint's address, with https://";
        if (!keys.required("url", format).matches("(?i)https:.*")) {
            throw keys.badSecret("url", format);
        }
        String form = "grant_type=client_credentials"
                + field("client_id", keys.required("client-id", "the id of the registered application"))
                + field("client_secret", keys.required("client-secret", "the secret of the registered application"))
                + keys.text("scope").map(scope -> field("scope", scope)).orElse("");
        this.request = form.getBytes(UTF_8);
        this.endpoint = WebhookClient.of(keys, tls, System.getenv(), scheduler);
        this.clock = clock;
    }

    static boolean isSet(SettingsSection keys) {
        return Stream.of("url", "client-id", "client-secret", "scope")
                .anyMatch(key -> keys.text(key).isPresent());
    }

    @Override
    public synchronized String get(Instant deadline) throws IOException {
        Instant now = clock.instant();
        if (!now.isBefore(renewAt)) {
            JsonObject answer = ask(deadline);
            // Some endpoints send the number as a string.
            String life = String.valueOf(answer.get("expires_in")).replace("\"", "");
            token = answer.getString("access_token");
            renewAt = now.plusMillis(900 * (life.matches("\\d{1,10}") ? Long.parseLong(life) : UNSTATED_LIFE_SECONDS));
        }
        return token;
    }

    /** The token may have been revoked, or issued before a permission was granted. */
    @Override
    public void refused() {
        renewAt = Instant.MIN;
    }

    @Override
    public void close() {
        endpoint.close();
    }

    private JsonObject ask(Instant deadline) throws IOException {
        CallResult result = endpoint.post(HEADERS, request, deadline);
        if (!(result instanceof CallResult.Response response)) {
            throw failure(
                    result instanceof CallResult.NotConnected unreachable
                            ? "cannot be reached: " + unreachable.reason()
                            : "did not answer");
        }
        JsonObject answer = JsonText.objectOrEmpty(response.body());
        if (response.status() != 200 || answer.getString("access_token", "").isEmpty()) {
            throw failure("answered HTTP " + response.status() + " with no token"
                    + ERROR_CODE
                            .matcher(answer.getString("error", "") + " " + answer.getString("error_description", ""))
                            .results()
                            .map(MatchResult::group)
                            .limit(2)
                            .map(", "::concat)
                            .collect(Collectors.joining()));
        }
        return answer;
    }

    private IOException failure(String what) {
        return new IOException("the OAuth token endpoint " + endpoint + " " + what);
    }

    private static String field(String name, String value) {
        return "&" + name + "=" + URLEncoder.encode(value, UTF_8);
    }
}
