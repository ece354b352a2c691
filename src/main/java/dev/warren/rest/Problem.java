package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.PublishStatus;
import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;

/** An answer other than success, as an RFC 9457 problem. The word at the end of its type is what clients test. */
final class Problem extends RuntimeException {
    static final String MEDIA_TYPE = "application/problem+json";

    private static final long serialVersionUID = 1;
    private static final String TYPES = "urn:warren:problem:";
    private static final int RETRY_AFTER_SECONDS = 1;

    private final int status;
    private final String word;

    Problem(int status, String word, String detail) {
        super(Texts.clip(detail, 2_000), null, false, false);
        this.status = status;
        this.word = word;
    }

    static Problem invalid(String detail) {
        return of(PublishStatus.INVALID, detail);
    }

    static Problem of(PublishStatus status, String detail) {
        return new Problem(code(status), status.word(), detail);
    }

    static int code(PublishStatus status) {
        return switch (status) {
            case ACCEPTED -> 202;
            case INVALID -> 400;
            case RESERVED -> 403;
            case NO_EXCHANGE, UNROUTABLE -> 404;
            case TOO_LARGE -> 413;
            case QUEUE_FULL -> 429;
            case NOT_SENT -> 503;
            case UNCONFIRMED -> 504;
        };
    }

    Response toResponse() {
        return toResponse(JsonText.PROVIDER.createObjectBuilder());
    }

    /** With further members, such as the {@code id} to repeat a message with. */
    Response toResponse(JsonObjectBuilder members) {
        JsonObject body = JsonText.PROVIDER
                .createObjectBuilder()
                .add("type", TYPES + word)
                .add(
                        "title",
                        Character.toUpperCase(word.charAt(0))
                                + word.substring(1).replace('-', ' '))
                .add("status", status)
                .add("detail", getMessage())
                .addAll(members)
                .build();
        return Response.status(status)
                .type(MEDIA_TYPE)
                .header(HttpHeaders.RETRY_AFTER, status == 429 || status == 503 ? RETRY_AFTER_SECONDS : null)
                .header(
                        HttpHeaders.WWW_AUTHENTICATE,
                        status == 401 ? "Basic realm=\"Warren\", charset=\"UTF-8\"" : null)
                .entity(body.toString().getBytes(UTF_8))
                .build();
    }
}
