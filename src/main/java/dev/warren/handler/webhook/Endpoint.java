package dev.warren.handler.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.config.SettingsSection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Base64;

/** Where calls go. Its login, path and query may each be a secret, so only host and port are ever shown. */
record Endpoint(URI url) {
    private static final String FORMAT = "an address such as https://example.com/hooks";

    static Endpoint read(SettingsSection keys) {
        try {
            URI url = new URI(keys.required("url", FORMAT));
            if (url.getHost() != null
                    && url.getPort() <= 65535
                    && requireNonNullElse(url.getScheme(), "").matches("(?i)https?")) {
                return new Endpoint(url);
            }
            throw keys.badSecret("url", FORMAT);
        } catch (URISyntaxException e) {
            throw keys.badSecret("url", FORMAT);
        }
    }

    HttpRequest.Builder call() {
        HttpRequest.Builder request = request(url);
        if (url.getUserInfo() != null) {
            String login = url.getUserInfo().contains(":") ? url.getUserInfo() : url.getUserInfo() + ":";
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        return request;
    }

    /** Asks for the root, since some receivers take any request to their path for a call. */
    HttpRequest.Builder knock() {
        return request(url.resolve("/")).method("HEAD", HttpRequest.BodyPublishers.noBody());
    }

    private static HttpRequest.Builder request(URI target) {
        return HttpRequest.newBuilder(target).header("User-Agent", "Warren");
    }

    @Override
    public String toString() {
        return url.getPort() < 0 ? url.getHost() : url.getHost() + ":" + url.getPort();
    }
}
