package dev.warren.rest;

import dev.warren.operations.Origins;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.ext.Provider;
import java.util.Set;

/** Turns away other sites' pages. */
@Provider
@PreMatching
public class RequestGuard implements ContainerRequestFilter {
    private static final Set<String> READING = Set.of("GET", "HEAD", "OPTIONS");

    @Override
    public void filter(ContainerRequestContext request) {
        if (!READING.contains(request.getMethod()) && Origins.isAnotherSite(request::getHeaderString)) {
            request.abortWith(new Problem(403, "cross-site", "A page on another site may not change anything here.")
                    .toResponse());
        }
    }
}
