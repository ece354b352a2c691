package dev.warren.console;

import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.operations.Problem;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.Map;

/** Answers every exception with a page that says what went wrong, or with the way to the login. */
@Singleton
class ProblemPage implements ExceptionMapper<Exception> {
    @Inject
    PageContext context;

    @Inject
    Provider<LoginService> logins;

    /** JAX-RS needs a public constructor. */
    public ProblemPage() {}

    @Override
    public Response toResponse(Exception thrown) {
        Problem problem = inConsoleWords(thrown);
        if (!context.loggedIn() && (problem.status() == 401 || problem.status() == 404)) {
            if (!context.scripted()) {
                boolean comeBack = context.onlyReads() && !context.address().equals(Link.ROOT);
                return context.redirect(Link.to("/login", "next", comeBack ? context.address() : ""));
            }
            // A page that is open stays so, with whatever was typed into it.
            problem = logins.get().knowsEarlierLogins()
                    ? new Problem(403, "unauthorized", "Your login has ended. Reload this page to log in again.")
                    : new Problem(503, "unavailable", "Warren has started, and has not reached the database yet.");
        }
        return context.render(
                Response.status(problem.status()).header(HttpHeaders.RETRY_AFTER, problem.retryAfterSeconds()),
                "problem",
                Map.of("problem", problem));
    }

    private Problem inConsoleWords(Exception thrown) {
        if (thrown instanceof WebApplicationException web) {
            Response.StatusType status = web.getResponse().getStatusInfo();
            return status.getStatusCode() == 404 || status.getStatusCode() == 405
                    ? Problem.notFound("The console has no such page.")
                    : Problem.of(status.getStatusCode(), status.getReasonPhrase());
        }
        if (thrown instanceof PublishException refused && refused.status() == PublishStatus.UNCONFIRMED) {
            return Problem.of(
                    refused.status(),
                    refused.getMessage() + " It may have arrived: repeat it with the id " + refused.id() + ".");
        }
        Problem problem = Problem.of(thrown);
        return problem.word().equals("forbidden") && !context.onlyReads() && !context.mayChange()
                ? new Problem(403, "forbidden", PageContext.READ_ONLY)
                : problem;
    }
}
