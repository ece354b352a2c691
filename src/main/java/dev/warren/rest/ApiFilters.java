package dev.warren.rest;

import static java.util.Objects.requireNonNullElse;

import dev.warren.operations.EndpointRules;
import dev.warren.operations.Parameters;
import dev.warren.store.Page;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletException;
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

/** Applies each resource method's {@link EndpointRules}. */
@Singleton
class ApiFilters implements DynamicFeature {
    private static final int USUAL_PAGE = 100;

    @Context
    HttpServletRequest request;

    @Context
    HttpServletResponse response;

    /** JAX-RS needs a public constructor. */
    public ApiFilters() {}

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

    /** The container has checked any password by now. Other kinds of login may still need it, and it answers those. */
    private void check(EndpointRules rules, ContainerRequestContext call) throws IOException {
        boolean loggedIn = request.getUserPrincipal() != null;
        if (!loggedIn
                && !requireNonNullElse(call.getHeaderString(HttpHeaders.AUTHORIZATION), "Basic ")
                        .startsWith("Basic ")) {
            loggedIn = authenticate();
            if (!loggedIn) {
                call.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
                return;
            }
        }
        rules.checkAccess(call.getMethod(), call::getHeaderString, loggedIn ? request::isUserInRole : null);
        query(request).only(rules.parameters());
    }

    private boolean authenticate() throws IOException {
        try {
            return request.authenticate(response);
        } catch (ServletException refused) {
            return false;
        }
    }
}
