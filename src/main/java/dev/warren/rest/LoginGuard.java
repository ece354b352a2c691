package dev.warren.rest;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.Priority;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.ext.Provider;

/** Answers a missing or wrong password with a problem, where the container's own challenge would have no body. */
@Provider
@Priority(Priorities.AUTHENTICATION)
public class LoginGuard implements ContainerRequestFilter {
    private static final String BASIC = "Basic ";

    @Context
    HttpServletRequest servlet;

    /** The container has checked any password by now. Other kinds of login are left to it. */
    @Override
    public void filter(ContainerRequestContext request) {
        String login = requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), BASIC);
        if (servlet.getUserPrincipal() == null && login.startsWith(BASIC)) {
            request.abortWith(Problems.unauthorized().toResponse());
        }
    }
}
