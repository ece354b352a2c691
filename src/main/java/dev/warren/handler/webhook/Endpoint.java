package dev.warren.handler.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.Authority;
import dev.warren.config.SettingsSection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/**
 * An HTTP address. Its login, path and query may each be a secret, so only host and port are ever shown.
 *
 * @param target the path and query
 */
record Endpoint(String scheme, Authority authority, String target) {
    static Endpoint read(SettingsSection keys) {
        String format = "an address such as https://example.com/hooks, with special characters percent-encoded"
                + " and the host name in ASCII (xn--)";
        Endpoint endpoint = parse(keys.required("url", format)).orElseThrow(() -> keys.badSecret("url", format));
        if (endpoint.scheme.equals("https") && !endpoint.authority.allowsTls()) {
            throw keys.badSecret(
                    "url", "http, or have a host with no underscore, as Java accepts no certificate for such a name");
        }
        return endpoint;
    }

    static Optional<Endpoint> parse(String text) {
        try {
            URI url = new URI(new URI(text).toASCIIString());
            String scheme = requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
            String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
            return Authority.of(url)
                    .filter(authority -> scheme.matches("https?"))
                    .map(authority -> new Endpoint(scheme, authority, url.getRawPath() + query));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Without the login. */
    URI uri() {
        return URI.create(scheme + "://" + authority + target);
    }

    URI root() {
        return URI.create(scheme + "://" + authority + "/");
    }

    @Override
    public String toString() {
        return authority.toString();
    }
}
