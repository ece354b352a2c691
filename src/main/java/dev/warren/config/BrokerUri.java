package dev.warren.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One broker node's address. Parsed here because the client's parser guesses, and puts the password in its errors.
 *
 * @param user null if there is no login
 */
public record BrokerUri(
        boolean tls, String host, int port, @Nullable String user, String password, String virtualHost) {
    private static final String RULES = "; percent-encode special characters, and use no ?query."
            + " With TLS, HOST can have no underscore, as Java accepts no certificate for such a name";

    static final String FORMAT =
            "amqp://USER:PASSWORD@HOST:PORT/VHOST or amqps://..., or several with commas between" + RULES;
    static final String MANAGEMENT_FORMAT = "http://USER:PASSWORD@HOST:PORT or https://..." + RULES;

    public static Optional<BrokerUri> parse(String text) {
        return address(text, "amqp").map(uri -> {
            Authority authority = Authority.of(uri).orElseThrow();
            boolean tls = "amqps".equalsIgnoreCase(uri.getScheme());
            return new BrokerUri(
                    tls,
                    authority.host(),
                    authority.port() >= 0 ? authority.port() : tls ? 5671 : 5672,
                    authority.user(),
                    authority.password(),
                    uri.getPath().length() <= 1 ? "/" : uri.getPath().substring(1));
        });
    }

    /**
     * Where a stock node has its management API, with this login and as secure as this address. Empty on another port
     * than the stock one, as that of the API may then be anybody's.
     */
    public Optional<URI> usualManagement() {
        if (user == null || port != (tls ? 5671 : 5672)) {
            return Optional.empty();
        }
        String login = Authority.encode(user) + ":" + Authority.encode(password);
        return Optional.of(
                URI.create((tls ? "https://" : "http://") + login + "@" + host + (tls ? ":15671" : ":15672")));
    }

    /** A URI with an {@link Authority}, and with this scheme or its TLS form. */
    static Optional<URI> address(String text, String scheme) {
        URI uri;
        try {
            uri = new URI(text.strip());
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
        return Authority.of(uri)
                .filter(authority -> scheme.equalsIgnoreCase(uri.getScheme())
                        || ((scheme + "s").equalsIgnoreCase(uri.getScheme()) && authority.allowsTls()))
                // An @ in the path ends a password that has a slash, whose start would be taken for the port.
                .filter(authority -> !uri.getRawPath().contains("@"))
                .filter(authority -> uri.getRawQuery() == null && uri.getRawFragment() == null)
                .map(authority -> uri);
    }

    /** Without the login. */
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
