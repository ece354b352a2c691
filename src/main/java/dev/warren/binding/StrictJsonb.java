package dev.warren.binding;

import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.JsonbException;
import jakarta.json.stream.JsonParser;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** JSON-B, with the checks of {@link ValidatingParser} when it reads and those of {@link WriteCheck} when it writes. */
final class StrictJsonb {
    private final Jsonb jsonb;
    private final Jsonb jsonbWithNulls = JsonbBuilder.create(config().withNullValues(true));
    private final Method fromParser;
    private final @Nullable JsonbProbe probe;
    private final SchemaFactory factory;
    private final Map<Type, Schema> schemas = new ConcurrentHashMap<>();

    /** Yasson shares each {@code DecimalFormat} between threads, which mixes their digits. */
    private final Lock numberFormats = new ReentrantLock();

    /** Uses the application's own instance or, for null, a plain one. */
    StrictJsonb(@Nullable Jsonb own) {
        jsonb = own == null ? JsonbBuilder.create(config()) : own;
        fromParser = fromParser(jsonb);
        probe = own == null ? null : new JsonbProbe(own, jsonbWithNulls);
        factory = new SchemaFactory(probe);
    }

    Object read(String json, Type type) {
        Schema schema = schemas.computeIfAbsent(type, factory::of);
        ValidatingParser parser = new ValidatingParser(json, type, schema, numberFormats);
        try (parser) {
            return parser.finish(fromParser.invoke(jsonb, parser, type));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error && !(error instanceof StackOverflowError)) {
                throw error;
            }
            throw parser.failure(reason(e));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    String write(Object value) {
        WriteCheck check = new WriteCheck(value, probe);
        if (check.hasNumberFormat()) {
            numberFormats.lock();
        }
        try {
            String json = jsonb.toJson(value);
            check.after(json);
            // A consumer refuses an object with no field, and takes one whose fields are null.
            return json.length() < 5 && json.matches("\\s*\\{\\s*}") ? withNulls(value) : json;
        } catch (JsonbException | StackOverflowError e) {
            throw new IllegalArgumentException("The body cannot be written as JSON: " + reason(e), e);
        } finally {
            if (check.hasNumberFormat()) {
                numberFormats.unlock();
            }
        }
    }

    private String withNulls(Object value) {
        JsonObjectBuilder nulls = JsonText.PROVIDER.createObjectBuilder();
        JsonText.parse(jsonbWithNulls.toJson(value)).asJsonObject().forEach((name, content) -> {
            if (!content.equals(JsonValue.NULL)) {
                throw new JsonbException("the application's Jsonb writes none of its fields.");
            }
            nulls.addNull(probe == null ? name : probe.spellings(name).get(0));
        });
        return nulls.build().toString();
    }

    private static JsonbConfig config() {
        return new JsonbConfig().withLocale(Locale.ROOT);
    }

    /** The JSON-B API takes no parser. Yasson's does, but Liberty does not show that interface to applications. */
    private static Method fromParser(Jsonb jsonb) {
        try {
            return jsonb.getClass().getMethod("fromJson", JsonParser.class, Type.class);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(
                    "Warren needs a Jsonb that JsonbBuilder makes with the feature jsonb-3.0, not a "
                            + jsonb.getClass().getName(),
                    e);
        }
    }

    /** Yasson wraps a cause once for each level of nesting. */
    private static String reason(Throwable thrown) {
        Throwable root = thrown;
        for (int i = 0; i < 2_000 && root.getCause() != null; i++) {
            root = root.getCause();
        }
        return root instanceof StackOverflowError ? "it is nested too deeply" : Texts.reason(root);
    }
}
