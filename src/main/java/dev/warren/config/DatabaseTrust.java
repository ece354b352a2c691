package dev.warren.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes the authorities of {@link Trust} to the PostgreSQL driver. It lives outside the WAR, and takes only a PEM file. */
final class DatabaseTrust {
    private static final Pattern OWN_AUTHORITY = Pattern.compile("[?&]sslrootcert=([^&]+)");

    private DatabaseTrust() {}

    /** Writes the file that server.xml names. A server that names none sets up its data source in its own way. */
    static void write(Settings settings) {
        settings.keys().text("db.authorities").ifPresent(file -> {
            try {
                List<String> lines = new ArrayList<>();
                for (Certificate authority : authorities(settings)) {
                    lines.add("-----BEGIN CERTIFICATE-----");
                    lines.add(Base64.getMimeEncoder().encodeToString(authority.getEncoded()));
                    lines.add("-----END CERTIFICATE-----");
                }
                Files.createDirectories(Path.of(file).toAbsolutePath().resolveSibling(""));
                Files.write(Path.of(file), lines);
            } catch (IOException | GeneralSecurityException e) {
                throw new IllegalStateException("The database's authorities cannot be written to " + file, e);
            }
        });
    }

    /** The file in server.xml overrides one in the URL, so it has to hold what that one holds, and no more. */
    private static List<Certificate> authorities(Settings settings) throws GeneralSecurityException {
        Matcher own = OWN_AUTHORITY.matcher(settings.keys().text("db.url").orElse(""));
        if (!own.find()) {
            return Trust.authorities(settings);
        }
        String path = URLDecoder.decode(own.group(1), UTF_8);
        return Trust.read(path)
                .orElseThrow(() -> new SettingException(
                        "The sslrootcert in WARREN_DB_URL is \"" + path + "\". It must be " + Trust.FORMAT + "."));
    }
}
