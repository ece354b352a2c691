package dev.warren.doctor;

import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.List;

/**
 * One object from the management API, read by dotted paths. The broker leaves out counters that are zero, so what is
 * absent reads as zero, false or empty; a rule that must tell the difference asks {@link #has}.
 */
record ApiObject(JsonValue json) {
    JsonValue at(String path) {
        JsonValue value = json;
        for (String key : path.split("\\.", -1)) {
            value = value instanceof JsonObject object ? object.getOrDefault(key, JsonValue.NULL) : JsonValue.NULL;
        }
        return value;
    }

    boolean has(String path) {
        return at(path).getValueType() != JsonValue.ValueType.NULL;
    }

    boolean is(String path) {
        return at(path).getValueType() == JsonValue.ValueType.TRUE;
    }

    String text(String path) {
        return at(path) instanceof JsonString text ? text.getString() : "";
    }

    long count(String path) {
        return at(path) instanceof JsonNumber number ? (long) number.doubleValue() : 0;
    }

    /** A counter's change per second, between the broker's last two samples. */
    double rate(String counter) {
        return at(counter + "_details.rate") instanceof JsonNumber number ? number.doubleValue() : 0;
    }

    List<JsonValue> list(String path) {
        return at(path) instanceof JsonArray array ? array : List.of();
    }

    String name() {
        return text("name");
    }

    String virtualHost() {
        return text("vhost");
    }
}
