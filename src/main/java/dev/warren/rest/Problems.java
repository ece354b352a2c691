package dev.warren.rest;

import dev.warren.PublishException;
import dev.warren.message.JsonText;
import dev.warren.operations.OperationException;
import dev.warren.store.DatabaseException;
import jakarta.json.JsonObjectBuilder;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.Locale;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Turns every exception into a {@link Problem}. What was not foreseen goes to the log, and not to the caller. */
@Provider
public class Problems implements ExceptionMapper<Exception> {
    private static final Logger LOG = Logger.getLogger(Problems.class.getName());

    @Override
    public Response toResponse(Exception thrown) {
        if (thrown instanceof Problem problem) {
            return problem.toResponse();
        }
        if (thrown instanceof PublishException refused) {
            JsonObjectBuilder members = JsonText.PROVIDER.createObjectBuilder();
            Optional.ofNullable(refused.id()).ifPresent(id -> members.add("id", id));
            return Problem.of(refused.status(), String.valueOf(refused.getMessage()))
                    .toResponse(members);
        }
        if (thrown instanceof OperationException refused) {
            return problem(refused).toResponse();
        }
        if (thrown instanceof WebApplicationException web) {
            return Response.fromResponse(
                            problem(web.getResponse().getStatusInfo()).toResponse())
                    .header(HttpHeaders.ALLOW, web.getResponse().getHeaderString(HttpHeaders.ALLOW))
                    .build();
        }
        if (thrown instanceof DatabaseException) {
            return new Problem(503, "unavailable", "The database cannot be used: " + thrown.getMessage()).toResponse();
        }
        LOG.log(Level.SEVERE, "A request failed", thrown);
        return new Problem(500, "internal", "Warren failed unexpectedly. The server's log has the cause.").toResponse();
    }

    static Problem unauthorized() {
        return new Problem(401, "unauthorized", "Log in with a user name and password.");
    }

    private static Problem problem(OperationException refused) {
        String detail = String.valueOf(refused.getMessage());
        if (refused instanceof OperationException.NotFound) {
            return new Problem(404, "not-found", detail);
        }
        if (refused instanceof OperationException.NotOpen) {
            return new Problem(409, "not-open", detail);
        }
        if (refused instanceof OperationException.Unavailable) {
            return new Problem(503, "unavailable", detail);
        }
        return refused instanceof OperationException.StillPausing
                ? new Problem(504, "still-pausing", detail)
                : Problem.invalid(detail);
    }

    private static Problem problem(Response.StatusType status) {
        return switch (status.getStatusCode()) {
            case 400 -> Problem.invalid("The request's path, query or headers are malformed.");
            case 401 -> unauthorized();
            case 403 -> new Problem(403, "forbidden", "This user's role does not allow that.");
            case 404 -> new Problem(404, "not-found", "There is no such resource. The API is described at /openapi.");
            default ->
                new Problem(
                        status.getStatusCode(),
                        status.getReasonPhrase().toLowerCase(Locale.ROOT).replace(' ', '-'),
                        status.getReasonPhrase() + ".");
        };
    }
}
