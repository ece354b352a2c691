package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.login.Authenticator;
import dev.warren.operations.Caller;
import dev.warren.operations.EndpointRules;
import dev.warren.operations.Parameters;
import dev.warren.store.Page;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Logs the caller in, and applies each resource method's {@link EndpointRules}. */
@Singleton
class ApiFilters implements DynamicFeature {
    private static final int USUAL_PAGE = 100;
    private static final String CALLER = Caller.class.getName();
    private static final String BASIC = "Basic ";

    /** Asked at the first request: Warren's own start must be first to read the settings, as it reports a wrong one. */
    @Inject
    Provider<Authenticator> authenticators;

    private volatile @Nullable Authenticator authenticator;

    @Context
    HttpServletRequest request;

    @Context
    HttpServletResponse response;

    /** JAX-RS needs a public constructor. */
    public ApiFilters() {}

    static Caller caller(HttpServletRequest request) {
        return (Caller) request.getAttribute(CALLER);
    }

    /** Reads the query alone: the servlet's own parameters would include, and use up, a form-encoded body. */
    static Parameters query(HttpServletRequest request) {
        return Parameters.ofQuery(request.getQueryString());
    }

    static Page.Request page(HttpServletRequest request) {
        return query(request).page(USUAL_PAGE);
    }

    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
        EndpointRules rules = new EndpointRules(resource.getResourceMethod());
        context.register((ContainerRequestFilter) call -> check(rules, call));
    }

    private void check(EndpointRules rules, ContainerRequestContext call) throws IOException {
        String authorization = call.getHeaderString(HttpHeaders.AUTHORIZATION);
        Optional<Caller> caller;
        if (authorization != null && authorization.startsWith(BASIC)) {
            caller = basic(authorization.substring(BASIC.length()));
        } else if (authorization == null && request.getUserPrincipal() == null) {
            caller = Optional.empty();
        } else {
            caller = authenticator().byServer(request, response);
            if (caller.isEmpty()) {
                call.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
                return;
            }
        }
        rules.checkAccess(call.getMethod(), call::getHeaderString, caller.orElse(null));
        query(request).only(rules.parameters());
        request.setAttribute(CALLER, caller.orElseThrow());
    }

    private Optional<Caller> basic(String encoded) {
        String[] login;
        try {
            login = new String(Base64.getDecoder().decode(encoded.strip()), UTF_8).split(":", 2);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
        return login.length == 2 ? authenticator().withPassword(request, login[0], login[1]) : Optional.empty();
    }

    private Authenticator authenticator() {
        Authenticator known = authenticator;
        if (known == null) {
            known = authenticators.get();
            authenticator = known;
        }
        return known;
    }
}
