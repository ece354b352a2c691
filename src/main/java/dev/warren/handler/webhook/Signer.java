package dev.warren.handler.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.SettingsSection;
import dev.warren.handler.InboundMessage;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Makes the three Standard Webhooks headers. That project's Java library signs only strings, and a body is bytes. */
final class Signer {
    private static final String ALGORITHM = "HmacSHA256";
    private static final String PREFIX = "whsec_";
    private static final String FORMAT = "whsec_ followed by Base64, such as that of openssl rand -base64 32";

    /** Leaves the signature out. */
    static final Signer NONE = new Signer();

    private final @Nullable SecretKeySpec key;

    private Signer() {
        key = null;
    }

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

    Map<String, String> headers(InboundMessage message, byte[] body, Instant now) throws GeneralSecurityException {
        String id = webhookId(message);
        String timestamp = Long.toString(now.getEpochSecond());
        if (key == null) {
            return Map.of("webhook-id", id, "webhook-timestamp", timestamp);
        }
        Mac mac = Mac.getInstance(ALGORITHM);
        mac.init(key);
        mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
        String signature = "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
        return Map.of("webhook-id", id, "webhook-timestamp", timestamp, "webhook-signature", signature);
    }

    /** A message id is unique only within its queue, and a receiver drops a call whose id it has seen. */
    private static String webhookId(InboundMessage message) throws GeneralSecurityException {
        byte[] name = (message.queue() + "\n" + message.id()).getBytes(UTF_8);
        return "msg_"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(name), 0, 16);
    }
}
