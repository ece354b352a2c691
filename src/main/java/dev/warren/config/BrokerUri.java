package dev.warren.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Optional;

/** One broker node's address. Parsed here because the client's parser guesses, and puts the password in its errors. */
public record BrokerUri(boolean tls, String host, int port, String user, String password, String virtualHost) {
    static final String FORMAT = "amqp://USER:PASSWORD@HOST:PORT/VHOST or amqps://..., or several with commas between;"
            + " percent-encode special characters, and use no underscore in HOST and no ?query";

    public static Optional<BrokerUri> parse(String text) {
        URI uri;
        try {
            uri = new URI(text.strip());
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
        boolean tls = "amqps".equalsIgnoreCase(uri.getScheme());
        if (!(tls || "amqp".equalsIgnoreCase(uri.getScheme()))
                || uri.getHost() == null
                || uri.getPort() > 65535
                || uri.getRawQuery() != null
                || uri.getRawFragment() != null) {
            return Optional.empty();
        }
        String[] login = requireNonNullElse(uri.getRawUserInfo(), "guest:guest").split(":", 2);
        return Optional.of(new BrokerUri(
                tls,
                uri.getHost(),
                uri.getPort() >= 0 ? uri.getPort() : tls ? 5671 : 5672,
                decode(login[0]),
                login.length > 1 ? decode(login[1]) : "",
                uri.getPath().length() <= 1 ? "/" : uri.getPath().substring(1)));
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** Without the login. */
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
