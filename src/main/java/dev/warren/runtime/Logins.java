package dev.warren.runtime;

import dev.warren.config.SettingsSection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses login settings that the stock server.xml would quietly turn into something else. */
final class Logins {
    /** Liberty expands the first, and decodes what follows the second. */
    private static final Pattern SPECIAL = Pattern.compile("\\$\\{|^\\{[^}]*}");

    private Logins() {}

    static void check(Function<String, @Nullable String> variables) {
        SettingsSection environment = new SettingsSection("WARREN_", variables);
        for (String user : List.of("ADMIN", "VIEWER", "PUBLISHER")) {
            String key = user + "_PASSWORD";
            String password = environment.text(key).orElse("");
            if (SPECIAL.matcher(password).find()) {
                throw environment.badSecret(key, "free of ${, and not begin with a word in braces such as {xor}");
            }
            if (password.indexOf('\uFFFD') >= 0) {
                throw environment.badSecret(key, "ASCII, or UTF-8 on a server with a UTF-8 locale (LANG=C.UTF-8)");
            }
        }
        if (environment.text("JWT_ISSUER").or(() -> environment.text("JWT_KEY")).isPresent()) {
            environment.required("JWT_ISSUER", "the iss claim of the tokens that WARREN_JWT_KEY verifies");
            String allowed = "the absolute path of the issuer's public key, or the URL of its key set";
            String key = environment.required("JWT_KEY", allowed);
            if (!key.matches("https?://.+") && !(Path.of(key).isAbsolute() && Files.isReadable(Path.of(key)))) {
                throw environment.badSecret("JWT_KEY", allowed);
            }
            if ("".equals(variables.apply("WARREN_HTTPS_KEYSTORE_PASSWORD"))) {
                throw environment.bad(
                        "HTTPS_KEYSTORE_PASSWORD", "unset or a password: with no key store, Liberty reads no token");
            }
        }
    }
}
