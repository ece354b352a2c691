package dev.warren.rest;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps JAX-RS from interpreting a message's body or a queue's name, and routes a publish that waits. */
@WebFilter(urlPatterns = "/api/*", asyncSupported = true)
class RawRequestFilter extends HttpFilter {
    private static final long serialVersionUID = 1;

    /** Liberty, proxies and clients rewrite or refuse some paths, so a name can go in the query, with - in its place. */
    private static final Pattern NAME = Pattern.compile("(?:^|&)name=([^&]+)");

    private static final Pattern PLACEHOLDER = Pattern.compile("(?<=/api/queues/|/api/exchanges/)-(?=/|$)");

    private static final Pattern SINGLE_PUBLISH = Pattern.compile("(/api/queues/[^/]+/)messages/?$");

    /** The container needs a public constructor. */
    public RawRequestFilter() {}

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String url = request.getRequestURL().toString();
        String query = request.getQueryString();
        Matcher name = query == null ? null : NAME.matcher(query);
        if (name != null && name.find() && PLACEHOLDER.matcher(url).find()) {
            String segment =
                    name.group(1).replace("+", "%20").replace("/", "%2F").replace("?", "%3F");
            url = PLACEHOLDER.matcher(url).replaceFirst(Matcher.quoteReplacement(segment));
            query = name.replaceFirst("");
        }
        if (PreferWait.seconds(request) > 0 && request.getMethod().equals("POST")) {
            url = SINGLE_PUBLISH.matcher(url).replaceFirst("$1requests");
        }
        // JAX-RS would take a semicolon for the end of a name, and address another queue.
        chain.doFilter(wrap(request, url.replace(";", "%3B"), query), response);
    }

    /**
     * JAX-RS would take a form apart, and refuse a malformed content type before any of its own filters runs. It finds
     * that header by listing them all, so it is left off the list, and still there to ask for.
     */
    private static HttpServletRequest wrap(HttpServletRequest request, String url, @Nullable String query) {
        return new HttpServletRequestWrapper(request) {
            @Override
            public StringBuffer getRequestURL() {
                return new StringBuffer(url);
            }

            @Override
            public @Nullable String getQueryString() {
                return query;
            }

            @Override
            public @Nullable String getContentType() {
                return null;
            }

            @Override
            public Enumeration<String> getHeaderNames() {
                List<String> names = Collections.list(super.getHeaderNames());
                names.removeIf(HttpHeaders.CONTENT_TYPE::equalsIgnoreCase);
                return Collections.enumeration(names);
            }
        };
    }
}
