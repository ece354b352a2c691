package dev.warren.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The login, host and port of a URI. {@link URI} itself returns none of them if the host has an underscore, as the
 * names of Docker's containers do.
 *
 * @param user decoded; null if there is no login
 * @param password decoded; empty if there is none
 * @param port -1 if there is none
 */
public record Authority(@Nullable String user, String password, String host, int port) {
    private static final Pattern PARTS =
            Pattern.compile("(?:([^:@]*)(?::([^@]*))?@)?([\\w.-]+|\\[[^]]+])(?::(\\d{1,5})?)?");

    /** Empty if the URI has no host, or a port above 65535. */
    public static Optional<Authority> of(URI uri) {
        Matcher parts = PARTS.matcher(requireNonNullElse(uri.getRawAuthority(), ""));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String user = parts.group(1) == null ? null : decode(parts.group(1));
        int port = Integer.parseInt(requireNonNullElse(parts.group(4), "-1"));
        return port > 65535
                ? Optional.empty()
                : Optional.of(
                        new Authority(user, decode(requireNonNullElse(parts.group(2), "")), parts.group(3), port));
    }

    /** Java checks no certificate against a host name with an underscore. */
    public boolean allowsTls() {
        return !host.contains("_");
    }

    /** The value of an {@code Authorization} header with its login. */
    public Optional<String> authorization() {
        return Optional.ofNullable(user)
                .map(name -> "Basic " + Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8)));
    }

    /** Percent-encodes a login, a segment of a path or a header value. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** Without the login. */
    @Override
    public String toString() {
        return port < 0 ? host : host + ":" + port;
    }
}
