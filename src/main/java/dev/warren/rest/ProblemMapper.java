package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.PublishException;
import dev.warren.message.JsonText;
import dev.warren.operations.Problem;
import jakarta.inject.Singleton;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.Optional;

/** JsonResponses every exception with an RFC 9457 problem. */
@Singleton
class ProblemMapper implements ExceptionMapper<Exception> {
    /** JAX-RS needs a public constructor. */
    public ProblemMapper() {}

    @Override
    public Response toResponse(Exception thrown) {
        JsonObjectBuilder members = JsonText.PROVIDER.createObjectBuilder();
        if (thrown instanceof WebApplicationException web) {
            Response.StatusType status = web.getResponse().getStatusInfo();
            Problem problem = status.getStatusCode() == 404
                    ? Problem.notFound("There is no such resource. The API is described at /openapi.")
                    : Problem.of(status.getStatusCode(), status.getReasonPhrase());
            return response(problem, members)
                    .header(HttpHeaders.ALLOW, web.getResponse().getHeaderString(HttpHeaders.ALLOW))
                    .build();
        }
        if (thrown instanceof PublishException refused) {
            Optional.ofNullable(refused.id()).ifPresent(id -> members.add("id", id));
        }
        return response(Problem.of(thrown), members).build();
    }

    /** With further members, such as the {@code id} to repeat a message with. */
    static Response.ResponseBuilder response(Problem problem, JsonObjectBuilder members) {
        String word = problem.word();
        JsonObject body = JsonText.PROVIDER
                .createObjectBuilder()
                .add("type", "urn:warren:problem:" + word)
                .add(
                        "title",
                        Character.toUpperCase(word.charAt(0))
                                + word.substring(1).replace('-', ' '))
                .add("status", problem.status())
                .add("detail", problem.getMessage())
                .addAll(members)
                .build();
        String challenge = problem.status() == 401 ? "Basic realm=\"Warren\", charset=\"UTF-8\"" : null;
        return Response.status(problem.status())
                .type("application/problem+json")
                .header(HttpHeaders.RETRY_AFTER, problem.retryAfterSeconds())
                .header(HttpHeaders.WWW_AUTHENTICATE, challenge)
                .entity(body.toString().getBytes(UTF_8));
    }
}
