package dev.warren.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.JsonText;
import dev.warren.store.Page;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.serializer.JsonbSerializer;
import jakarta.json.bind.serializer.SerializationContext;
import jakarta.json.stream.JsonGenerator;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Locale;

/** Renders the records of {@code operations} as JSON. What is not known is null, and an enum is its lower-case word. */
final class JsonResponses {
    private static final Jsonb JSON =
            JsonbBuilder.create(new JsonbConfig().withNullValues(true).withSerializers(new EnumSerializer()));

    private JsonResponses() {}

    static Response ok(Object value) {
        return of(Response.ok(), value);
    }

    static Response items(List<?> items) {
        return ok(new Page<>(items, items.size(), null));
    }

    static Response of(Response.ResponseBuilder response, Object value) {
        return response.entity(JSON.toJson(value).getBytes(UTF_8))
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    /** For an answer that has more members than one record. */
    static JsonObjectBuilder members(Object value) {
        return JsonText.PROVIDER.createObjectBuilder(
                JsonText.parse(JSON.toJson(value)).asJsonObject());
    }

    @SuppressWarnings("rawtypes") // JSON-B finds the serializer by the raw class
    private static final class EnumSerializer implements JsonbSerializer<Enum> {
        @Override
        public void serialize(Enum value, JsonGenerator generator, SerializationContext context) {
            generator.write(value.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        }
    }
}
