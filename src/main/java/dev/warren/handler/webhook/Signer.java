package dev.warren.handler.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.SettingsSection;
import dev.warren.message.Ids;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Adds the three Standard Webhooks headers. That project's Java library signs only strings, and a body is bytes. */
final class Signer {
    private static final String ALGORITHM = "HmacSHA256";
    private static final String PREFIX = "whsec_";
    private static final String FORMAT = "whsec_ followed by Base64, such as that of openssl rand -base64 32";

    /** No dot, which separates the signed parts. */
    private static final Pattern USABLE_ID = Pattern.compile("[\\w:-]{1,128}");

    private final SecretKeySpec key;

    Signer(SettingsSection keys) {
        String secret = keys.required("secret", FORMAT);
        if (!secret.startsWith(PREFIX)) {
            throw keys.badSecret("secret", FORMAT);
        }
        try {
            key = new SecretKeySpec(Base64.getDecoder().decode(secret.substring(PREFIX.length())), ALGORITHM);
        } catch (IllegalArgumentException e) {
            throw keys.badSecret("secret", FORMAT);
        }
    }

    void sign(HttpRequest.Builder request, String messageId, byte[] body) throws GeneralSecurityException {
        String id = webhookId(messageId);
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        Mac mac = Mac.getInstance(ALGORITHM);
        mac.init(key);
        mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
        request.header("webhook-id", id)
                .header("webhook-timestamp", timestamp)
                .header("webhook-signature", "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
    }

    /** No id that is passed as it is has a tilde, so different ids stay different. */
    static String webhookId(String messageId) {
        return USABLE_ID.matcher(messageId).matches()
                ? messageId
                : "~" + Base64.getUrlEncoder().withoutPadding().encodeToString(Ids.indexKey(messageId));
    }
}
