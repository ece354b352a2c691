package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Writes a login as a signed cookie value, and reads it back. */
final class LoginCookieCodec {
    private static final String ALGORITHM = "HmacSHA256";
    private static final Pattern VALUE =
            Pattern.compile("(([0-9a-f-]{36})\\.((?:[0-9a-f]{2})+)\\.([\\w.*%+:-]+)\\.(\\d{1,12}))\\.([0-9a-f]{64})");

    private final SecretKeySpec key;
    private final UnaryOperator<String> passwordOf;

    /** A user's password is signed too, though not written, so that changing it ends that user's logins. */
    LoginCookieCodec(byte[] key, UnaryOperator<String> passwordOf) {
        this.key = new SecretKeySpec(key, ALGORITHM);
        this.passwordOf = passwordOf;
    }

    /** Browsers share cookies between the ports of a host, so each key has a name of its own. */
    String cookieName() {
        return "warren-login-" + sign("cookie name").substring(0, 8);
    }

    String write(Login login) {
        String claims = String.join(
                ".",
                login.id().toString(),
                HexFormat.of().formatHex(login.user().getBytes(UTF_8)),
                login.grants().stream()
                        .map(label -> URLEncoder.encode(label, UTF_8))
                        .collect(Collectors.joining(":")),
                Long.toString(login.expiresAt().getEpochSecond()));
        return claims + "." + signature(claims, login.user());
    }

    /** Empty unless this key wrote exactly that value, and it has not expired. */
    Optional<Login> read(String value, Instant now) {
        Matcher parts = VALUE.matcher(value);
        if (value.length() > 4_000 || !parts.matches()) {
            return Optional.empty();
        }
        String user = new String(HexFormat.of().parseHex(parts.group(3)), UTF_8);
        Instant expiresAt = Instant.ofEpochSecond(Long.parseLong(parts.group(5)));
        boolean genuine = MessageDigest.isEqual(
                signature(parts.group(1), user).getBytes(UTF_8), parts.group(6).getBytes(UTF_8));
        return genuine && now.isBefore(expiresAt)
                ? Optional.of(new Login(
                        UUID.fromString(parts.group(2)),
                        user,
                        Stream.of(parts.group(4).split(":"))
                                .map(label -> URLDecoder.decode(label, UTF_8))
                                .toList(),
                        expiresAt))
                : Optional.empty();
    }

    private String signature(String claims, String user) {
        return sign(claims + "." + passwordOf.apply(user));
    }

    private String sign(String text) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
        }
    }
}
