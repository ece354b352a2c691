package dev.warren.rest;

import static java.util.Objects.requireNonNullElse;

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

/**
 * Bodies are read as bytes, but JAX-RS would take a form apart, and refuse a malformed content type before any of its
 * own filters runs. It finds that header by listing them all, so it is left off the list, and still there to ask for.
 */
@WebFilter("/api/*")
public class OpaqueBodies extends HttpFilter {
    private static final long serialVersionUID = 1;

    /** Liberty, proxies and clients rewrite or refuse some paths, so a name can go in the query, with - in its place. */
    private static final Pattern NAME = Pattern.compile("(?:^|&)name=([^&]+)");

    private static final Pattern PLACEHOLDER = Pattern.compile("(?<=/api/queues/|/api/exchanges/)-(?=/|$)");

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String query = request.getQueryString();
        Matcher name = NAME.matcher(requireNonNullElse(query, ""));
        boolean nameInQuery =
                name.find() && PLACEHOLDER.matcher(request.getRequestURI()).find();
        String segment = nameInQuery
                ? name.group(1).replace("+", "%20").replace("/", "%2F").replace("?", "%3F")
                : null;
        String otherParameters = nameInQuery ? name.replaceFirst("") : query;
        chain.doFilter(
                new HttpServletRequestWrapper(request) {
                    /** JAX-RS would take a semicolon for the end of a name, and address another queue. */
                    @Override
                    public StringBuffer getRequestURL() {
                        String url = super.getRequestURL().toString();
                        if (segment != null) {
                            url = PLACEHOLDER.matcher(url).replaceFirst(Matcher.quoteReplacement(segment));
                        }
                        return new StringBuffer(url.replace(";", "%3B"));
                    }

                    @Override
                    public @Nullable String getQueryString() {
                        return otherParameters;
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
                },
                response);
    }
}
