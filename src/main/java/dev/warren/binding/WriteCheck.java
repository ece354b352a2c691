package dev.warren.binding;

import static dev.warren.binding.BeanProperty.onClass;

import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeSerializer;
import java.io.InputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/** Walks a value that is to be sent, and throws {@link IllegalArgumentException} for a part that JSON-B would lose. */
final class WriteCheck {
    /** A consumer's parser takes no more. */
    private static final int MAX_DEPTH = 998;

    private static final String TOO_DEEP = "is nested too deeply, or contains itself.";
    private static final Pattern EMPTY_OBJECT = Pattern.compile("\\{\\s*}");

    /** Their getters tell of anything but their content: a StringBuilder is {"empty":false}. */
    private static final List<Class<?>> HIDE_CONTENT = List.of(
            CharSequence.class, BaseStream.class, Iterator.class, InputStream.class, Buffer.class, Future.class);

    private record Getter(String name, AccessibleObject member) {
        @Nullable
        Object read(Object owner) throws ReflectiveOperationException {
            return member instanceof Method method ? method.invoke(owner) : ((Field) member).get(owner);
        }
    }

    /**
     * @param fields what is written in place of the getters by a Jsonb that sees none
     * @param opaque whether it has state, of which JSON-B's own mapping writes nothing
     * @param custom whether an adapter, a serializer or JSON-B itself may know better
     */
    private record ClassInfo(
            List<Getter> getters, List<Getter> fields, boolean opaque, boolean custom, boolean numberFormat) {}

    private static final ClassInfo SCALAR = new ClassInfo(List.of(), List.of(), false, false, false);

    private static final Map<Class<?>, ClassInfo> CLASSES = new ConcurrentHashMap<>();

    private final Object body;
    private final @Nullable JsonbProbe probe;
    private final List<Object> path = new ArrayList<>();
    private boolean numberFormat;
    private boolean needsOutput;
    private @Nullable JsonValue output;

    /** Makes the checks that come before writing. */
    WriteCheck(Object body, @Nullable JsonbProbe probe) {
        this.body = body;
        this.probe = probe;
        try {
            visit(body);
        } catch (StackOverflowError beforeTheLimit) {
            // Frames differ in size with the JIT compiler's work, and the caller may have used much of the stack.
            throw refusal(TOO_DEEP);
        }
    }

    boolean hasNumberFormat() {
        return numberFormat;
    }

    /** Yasson overlooks a class's adapter or serializer in some places, so only its output shows whether one ran. */
    void after(String json) {
        if (needsOutput && EMPTY_OBJECT.matcher(json).find()) {
            output = JsonText.parse(json);
            visit(body);
        }
    }

    private void visit(@Nullable Object value) {
        if (value instanceof CharSequence || value instanceof Character) {
            refuseIf(!Texts.wellFormed(value.toString()), "has half of a surrogate pair.");
        }
        if (value instanceof Double || value instanceof Float) {
            refuseIf(!Double.isFinite(((Number) value).doubleValue()), "is NaN or infinite, which JSON cannot say.");
        } else if (value instanceof Optional<?> optional) {
            visit(optional.orElse(null));
        } else if (value instanceof OptionalDouble optional) {
            visit(optional.orElse(0));
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> {
                refuseIf(key == null, "has null as a key.");
                visit(String.valueOf(key), key);
                visit(String.valueOf(key), item);
            });
        } else if (value instanceof Collection<?> items) {
            int index = 0;
            for (Object item : items) {
                visit(index++, item);
            }
        } else if (value instanceof Object[] || value instanceof double[] || value instanceof float[]) {
            for (int i = 0; i < Array.getLength(value); i++) {
                visit(i, Array.get(value, i));
            }
        } else if (value != null) {
            visitObject(value, CLASSES.computeIfAbsent(value.getClass(), WriteCheck::inspect));
        }
    }

    private void visit(Object step, @Nullable Object value) {
        path.add(step);
        refuseIf(path.size() > MAX_DEPTH, TOO_DEEP);
        visit(value);
        path.remove(path.size() - 1);
    }

    private void visitObject(Object value, ClassInfo info) {
        numberFormat |= info.numberFormat();
        if (probe != null && !info.equals(SCALAR) && probe.customises(JavaType.of(value.getClass()))) {
            return; // an adapter of the application's knows better
        }
        needsOutput |= info.opaque();
        boolean mayBeWritten = info.custom() || (probe != null && !info.fields().isEmpty());
        boolean seesFields =
                probe != null && !probe.writesGetters() && !info.fields().isEmpty();
        if (info.opaque() && !seesFields && (!mayBeWritten || writtenEmpty())) {
            throw refusal(
                    "is a " + value.getClass().getName() + ", whose content JSON-B does not write. Use a record, public"
                            + " fields or getters, or put @JsonbTypeAdapter on the field that holds it.");
        }
        for (Getter getter : seesFields ? info.fields() : info.getters()) {
            try {
                visit(getter.name(), getter.read(value));
            } catch (ReflectiveOperationException e) {
                path.add(getter.name());
                throw refusal("cannot be read: " + Texts.reason(e));
            }
        }
    }

    private boolean writtenEmpty() {
        JsonValue found = output;
        for (Object step : path) {
            found = found instanceof JsonArray array && step instanceof Integer index && index < array.size()
                    ? array.get(index)
                    : found instanceof JsonObject object ? member(object, step.toString()) : null;
        }
        return JsonValue.EMPTY_JSON_OBJECT.equals(found);
    }

    private @Nullable JsonValue member(JsonObject object, String name) {
        List<String> spellings = probe == null ? List.of(name) : probe.spellings(name);
        return object.get(
                spellings.stream().filter(object::containsKey).findFirst().orElse(name));
    }

    private void refuseIf(boolean wrong, String predicate) {
        if (wrong) {
            throw refusal(predicate);
        }
    }

    private IllegalArgumentException refusal(String predicate) {
        return new IllegalArgumentException(
                "The body cannot be written as JSON: " + Mismatch.subject(path) + " " + predicate);
    }

    private static ClassInfo inspect(Class<?> type) {
        if (SchemaFactory.isScalar(type)
                || type.isArray()
                || Enum.class.isAssignableFrom(type)
                || JsonValue.class.isAssignableFrom(type)) {
            return SCALAR;
        }
        boolean ofJdk = type.getModule().isNamed() && type.getModule().getName().startsWith("java.");
        if (ofJdk) {
            boolean hidesContent = HIDE_CONTENT.stream().anyMatch(kind -> kind.isAssignableFrom(type));
            return new ClassInfo(List.of(), List.of(), type != Object.class, !hidesContent, false);
        }
        boolean custom = Number.class.isAssignableFrom(type)
                || BeanProperty.hierarchy(type).stream()
                        .anyMatch(one -> onClass(JsonbTypeAdapter.class, one) != null
                                || onClass(JsonbTypeSerializer.class, one) != null);
        List<Getter> getters = new ArrayList<>();
        List<Getter> fields = new ArrayList<>();
        boolean hasState = false;
        boolean writesAny = false;
        boolean numberFormat = false;
        for (BeanProperty property : BeanProperty.of(type)) {
            AccessibleObject member = property.visible(false);
            hasState |= property.hasField() && !property.isTransient(false);
            writesAny |= member != null;
            numberFormat |= property.annotation(JsonbNumberFormat.class) != null
                    || onClass(JsonbNumberFormat.class, property.owner) != null;
            boolean mapped = custom
                    || property.annotation(JsonbTypeAdapter.class) != null
                    || property.annotation(JsonbTypeSerializer.class) != null;
            if (member != null && !mapped && member.trySetAccessible()) {
                getters.add(new Getter(property.jsonName(false), member));
            }
            Field field = property.field();
            if (field != null && !mapped && !property.isTransient(false) && field.trySetAccessible()) {
                fields.add(new Getter(property.jsonName(false), field));
            }
        }
        return new ClassInfo(getters, fields, hasState && !writesAny, custom, numberFormat);
    }
}
