package dev.warren.operations;

import dev.warren.message.JsonText;
import dev.warren.store.HeldDeadLetters.DeadLetterDetails;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.serializer.JsonbSerializer;
import jakarta.json.bind.serializer.SerializationContext;
import jakarta.json.stream.JsonGenerator;
import java.util.Locale;

/** Renders what operations return as JSON. What is not known is null, and an enum is its lower-case word. */
public final class ResultJson {
    private static final Jsonb JSON =
            JsonbBuilder.create(new JsonbConfig().withNullValues(true).withSerializers(new EnumSerializer()));

    private ResultJson() {}

    public static String text(Object value) {
        return JSON.toJson(value);
    }

    /** For an answer that has more members than one record. */
    public static JsonObjectBuilder members(Object value) {
        return JsonText.PROVIDER.createObjectBuilder(JsonText.parse(text(value)).asJsonObject());
    }

    /** With the members of its {@code letter} in place of that. */
    public static JsonObjectBuilder flattened(DeadLetterDetails details) {
        return members(details.letter()).addAll(members(details).remove("letter"));
    }

    @SuppressWarnings("rawtypes") // JSON-B finds the serializer by the raw class
    private static final class EnumSerializer implements JsonbSerializer<Enum> {
        @Override
        public void serialize(Enum value, JsonGenerator generator, SerializationContext context) {
            generator.write(value.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        }
    }
}
