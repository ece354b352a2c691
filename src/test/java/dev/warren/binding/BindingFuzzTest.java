package dev.warren.binding;

import dev.warren.message.UnreadableMessage;
import dev.warren.testing.Fuzz;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BindingFuzzTest {
    @Test
    void aBodyWithFieldsOfManyTypes() {
        Fuzz.of(
                        "{\"tiny\": -128, \"large\": 1e3, \"huge\": 1e25, \"single\": 19.99, \"exact\": \"1.50\", \"letter\": \"é\"}",
                        "{\"flag\": \"TRUE\", \"state\": \"on-hold\", \"duration\": \"PT90S\", \"optionalInt\": 5.0, \"text\": null}",
                        "{\"instant\": \"2026-03-01T10:30:00+01:00\", \"day\": \"2026-03-01\", \"date\": \"2026-03-01T10:30:00Z\"}",
                        "{\"byNumber\": {\"1\": 2}, \"any\": [1.5, {}], \"ints\": [1], \"millis\": 1772442000000, \"zone\": \"UTC\"}")
                .including(Stream.of("{\"#\": 1}", "{\"flag\": \"#\"}", "{\"state\": \"#\"}")
                        .map(json -> json.replace("#", "İ".repeat(30_000)))
                        .toArray(String[]::new))
                .refusedWith(UnreadableMessage.class)
                .text(json -> BodyCodec.decodeJson(json, Models.Fields.class));
    }

    @Test
    void aRecursiveBody() {
        Fuzz.of("{\"value\": 1, \"children\": [{\"value\": 2, \"children\": []}]}")
                .refusedWith(UnreadableMessage.class)
                .text(json -> BodyCodec.decodeJson(json, Models.Tree.class));
    }
}
