package dev.warren.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that the stock server.xml reads. Refuses values that Liberty would silently turn into others. */
final class ServerVariables {
    static final List<String> KEYS = Stream.of(
                    "http.host",
                    "http.port",
                    "https.port",
                    "https.keystore",
                    "https.keystore.password",
                    "db.url",
                    "db.user",
                    "db.password",
                    "db.pool.size",
                    "db.authorities",
                    "threads",
                    "admin.password",
                    "viewer.password",
                    "publisher.password",
                    "jwt.issuer",
                    "jwt.key",
                    "jwt.audience",
                    "jwt.user.claim",
                    "jwt.xml",
                    "server.xml")
            .map("warren."::concat)
            .toList();

    /** Liberty expands the first, and decodes what follows the second. */
    private static final Pattern SPECIAL = Pattern.compile("\\$\\{|^\\{[^}]*}");

    private ServerVariables() {}

    static void check(Function<String, @Nullable String> variables) {
        SettingsSection environment = new SettingsSection("WARREN_", variables);
        for (String owner : List.of("ADMIN", "VIEWER", "PUBLISHER", "DB", "HTTPS_KEYSTORE")) {
            checkPassword(environment, owner + "_PASSWORD");
        }
        // In place of a port that is no number, Liberty listens on its default.
        for (String key : List.of("HTTP_PORT", "HTTPS_PORT")) {
            if (!literal(environment, key).matches("-1|")) {
                var unused = environment.integer(key, 0, 65535);
            }
        }
        // In place of a key store that is missing, Liberty makes one with a certificate of its own.
        String keyStore = literal(environment, "HTTPS_KEYSTORE");
        if (Path.of(keyStore).isAbsolute() && !Files.isReadable(Path.of(keyStore))) {
            throw environment.bad("HTTPS_KEYSTORE", "the path of a readable PKCS #12 file");
        }
        if (!literal(environment, "DB_URL").matches("jdbc:postgresql:.*|")) {
            throw environment.badSecret("DB_URL", "jdbc:postgresql://HOST:PORT/DATABASE, with no quotes around it");
        }
        if (environment.text("JWT_ISSUER").or(() -> environment.text("JWT_KEY")).isPresent()) {
            checkTokens(environment);
        }
    }

    private static void checkPassword(SettingsSection environment, String key) {
        String password = environment.text(key).orElse("");
        if (SPECIAL.matcher(password).find()) {
            throw environment.badSecret(key, "free of ${, and not begin with a word in braces such as {xor}");
        }
        if (password.indexOf('\uFFFD') >= 0) {
            throw environment.badSecret(key, "ASCII, or UTF-8 on a server with a UTF-8 locale (LANG=C.UTF-8)");
        }
    }

    private static void checkTokens(SettingsSection environment) {
        environment.required("JWT_ISSUER", "the iss claim of the tokens that WARREN_JWT_KEY verifies");
        String allowed = "the absolute path of the issuer's public key, or the URL of its key set";
        String key = environment.required("JWT_KEY", allowed);
        if (!key.matches("https?://.+") && !(Path.of(key).isAbsolute() && Files.isReadable(Path.of(key)))) {
            throw environment.badSecret("JWT_KEY", allowed);
        }
        if (environment.isBlank("HTTPS_KEYSTORE_PASSWORD")) {
            throw environment.bad(
                    "HTTPS_KEYSTORE_PASSWORD", "unset or a password: with no key store, Liberty reads no token");
        }
    }

    /** Empty if it is not set, or if Liberty has a variable to replace in it. */
    private static String literal(SettingsSection environment, String key) {
        return environment.text(key).filter(value -> !value.contains("${")).orElse("");
    }
}
