package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.config.ConfigValues;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Annotation;
import java.net.URI;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.ConfigProvider;

/** Completes the requests of {@link WarrenClient}. It runs after the application's filters, whose login comes first. */
@Priority(Priorities.USER + 1_000)
public class RequestFilter implements ClientRequestFilter {
    private static final Pattern AWKWARD_NAME = Pattern.compile(
            "([^?]*?/api/(?:queues|exchanges)/)([^/?]*(?:;|%3B|%2F)[^/?]*|\\.\\.?)(/[^?]*)?(?:\\?(.*))?");

    private final ConfigValues settings = new ConfigValues(ConfigProvider.getConfig());

    @Override
    public void filter(ClientRequestContext request) {
        if (!request.getHeaders().containsKey(HttpHeaders.AUTHORIZATION)) {
            login().ifPresent(login -> request.getHeaders().putSingle(HttpHeaders.AUTHORIZATION, login));
        }
        if (request.getEntity() instanceof BulkRequest bulk) {
            setBody(request, bulk.json(), MediaType.APPLICATION_JSON_TYPE);
        } else if (request.getEntity() instanceof PublishRequest publication) {
            request.setUri(URI.create(request.getUri() + publication.path));
            request.setProperty(PublishRequest.class.getName(), publication);
            setBody(request, publication.body, MediaType.valueOf(publication.contentType));
            publication.headers.forEach(request.getHeaders()::putSingle);
        }
        request.setUri(withNameInQuery(request.getUri()));
    }

    /** Servers and proxies refuse or rewrite some paths with a slash, a semicolon or only dots in a name. */
    static URI withNameInQuery(URI uri) {
        Matcher parts = AWKWARD_NAME.matcher(uri.toString());
        if (!parts.matches()) {
            return uri;
        }
        String name = parts.group(2).replace("+", "%2B").replace("&", "%26");
        return URI.create(parts.replaceFirst("$1-$3?$4") + (parts.group(4) == null ? "" : "&") + "name=" + name);
    }

    private Optional<String> login() {
        return setting("token")
                .map(token -> "Bearer " + token)
                .or(() -> setting("password")
                        .map(password -> setting("user").orElse("publisher") + ":" + password)
                        .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))));
    }

    private Optional<String> setting(String key) {
        return Optional.ofNullable(settings.value("warren.client." + key))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    private static void setBody(ClientRequestContext request, byte[] body, MediaType type) {
        request.setEntity(body, new Annotation[0], type);
    }
}
