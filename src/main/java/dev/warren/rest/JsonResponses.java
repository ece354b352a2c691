package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.operations.ResultJson;
import dev.warren.store.Page;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** Answers with what an operation has returned, as JSON. */
final class JsonResponses {
    private JsonResponses() {}

    static Response ok(Object value) {
        return of(Response.ok(), value);
    }

    static Response items(List<?> items) {
        return ok(new Page<>(items, items.size(), null));
    }

    static Response of(Response.ResponseBuilder response, Object value) {
        return response.entity(ResultJson.text(value).getBytes(UTF_8))
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }
}
