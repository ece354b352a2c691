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
import org.jspecify.annotations.Nullable;

/**
 * Bodies are read as bytes, but JAX-RS would take a form apart, and refuse a malformed content type before any of its
 * own filters runs. It finds that header by listing them all, so it is left off the list, and still there to ask for.
 */
@WebFilter("/api/*")
public class OpaqueBodies extends HttpFilter {
    private static final long serialVersionUID = 1;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        chain.doFilter(
                new HttpServletRequestWrapper(request) {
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
