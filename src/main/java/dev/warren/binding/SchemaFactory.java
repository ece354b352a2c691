package dev.warren.binding;

import static dev.warren.binding.BeanProperty.find;
import static dev.warren.binding.BeanProperty.onClass;
import static dev.warren.binding.BeanProperty.statedName;
import static dev.warren.binding.ContainerSchemas.ANY;
import static jakarta.json.bind.annotation.JsonbDateFormat.DEFAULT_FORMAT;

import dev.warren.binding.ContainerSchemas.ArraySchema;
import dev.warren.binding.ContainerSchemas.MapSchema;
import dev.warren.binding.ObjectSchema.Property;
import dev.warren.message.JsonScanner;
import jakarta.json.JsonValue;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.stream.JsonParser.Event;
import java.beans.ConstructorProperties;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives a {@link Schema} from a Java type and its JSON-B annotations, by the rules with which Yasson reads it. */
final class SchemaFactory {
    private static final Map<Class<?>, ScalarSchema> SCALARS = scalars();

    private final Map<JavaType, Schema> objects = new ConcurrentHashMap<>();

    /** Null unless the application has a Jsonb of its own. */
    private final @Nullable JsonbProbe probe;

    SchemaFactory(@Nullable JsonbProbe probe) {
        this.probe = probe;
    }

    /** The format annotations that apply to a property. */
    private record Formats(
            @Nullable JsonbNumberFormat number, @Nullable JsonbDateFormat date) {
        static final Formats NONE = new Formats(null, null);
    }

    /** A schema that is chosen when its value is met. Types can refer to themselves, so objects are looked up that late. */
    private record Deferred(Function<JsonScanner, Schema> choice) implements Schema {

        @Override
        public Schema select(JsonScanner json) {
            return choice.apply(json).select(json);
        }
    }

    static boolean isScalar(Class<?> type) {
        return SCALARS.containsKey(type);
    }

    Schema of(Type type) {
        return of(JavaType.of(type), Formats.NONE);
    }

    private Schema of(JavaType type, Formats formats) {
        if (type.raw().isAnnotationPresent(JsonbTypeDeserializer.class)) {
            return ANY;
        }
        JsonbTypeAdapter adapter = type.raw().getAnnotation(JsonbTypeAdapter.class);
        if (adapter == null) {
            return unadapted(type, formats);
        }
        JavaType target = target(adapter);
        if (!isScalar(target.raw())) {
            JavaType key = JavaType.of(adapter.value());
            return new Deferred(json -> objects.computeIfAbsent(key, same -> unadapted(target, formats)));
        }
        // Yasson overlooks a class's adapter in arrays, maps and Optional, and reads an object there.
        Schema adapted = unadapted(target, formats);
        Schema plain = unadapted(type, formats);
        return new Deferred(json -> json.currentEvent() == Event.START_OBJECT ? plain : adapted);
    }

    private Schema unadapted(JavaType type, Formats formats) {
        Class<?> raw = type.raw();
        ScalarSchema scalar = raw.isEnum() ? ScalarSchema.ofEnum(raw) : SCALARS.get(type.boxed());
        if (scalar != null) {
            scalar = raw.isPrimitive() ? scalar.asPrimitive() : scalar;
            JsonbNumberFormat number = formats.number();
            if (number != null && raw != Number.class && NumberSchemas.BY_TYPE.containsKey(type.boxed())) {
                return new FormattedNumberSchema(scalar, number, locale(number.locale()));
            }
        }
        JsonbDateFormat date = formats.date();
        if (date != null && !date.value().equals(DEFAULT_FORMAT) && DateSchemas.BY_TYPE.containsKey(raw)) {
            return DateSchemas.formatted(raw, date, locale(date.locale()));
        }
        if (probe != null && raw != Optional.class && probe.customises(type)) {
            JavaType target = probe.adapterTarget(type);
            return target != null
                    ? unadapted(target, Formats.NONE)
                    : DateSchemas.BY_TYPE.containsKey(raw) ? probe.dateSchema(type) : ANY;
        }
        if (scalar != null) {
            return scalar;
        }
        if (raw == Object.class || JsonValue.class.isAssignableFrom(raw)) {
            return ANY;
        }
        if (Collection.class.isAssignableFrom(raw)) {
            return new ArraySchema(of(type.argument(0), Formats.NONE));
        }
        if (raw.isArray()) {
            return new ArraySchema(of(type.argument(0), formats));
        }
        if (Map.class.isAssignableFrom(raw)) {
            // Yasson applies no adapter or deserializer to keys.
            return new MapSchema(unadapted(type.argument(0), Formats.NONE), of(type.argument(1), formats));
        }
        if (raw == Optional.class) {
            return of(type.argument(0), formats);
        }
        return new Deferred(json -> objects.computeIfAbsent(type, this::polymorphic));
    }

    private Locale locale(String tag) {
        return probe != null && tag.equals(JsonbDateFormat.DEFAULT_LOCALE)
                ? probe.locale()
                : Locale.forLanguageTag(tag);
    }

    private Schema polymorphic(JavaType type) {
        boolean concrete = !Modifier.isAbstract(type.raw().getModifiers());
        JsonbTypeInfo info = type.raw().getDeclaredAnnotation(JsonbTypeInfo.class);
        if (info == null) {
            // For an abstract type JSON-B has an error of its own.
            return concrete ? object(type) : ANY;
        }
        Schema own = object(type);
        Map<@Nullable String, Schema> byAlias = new HashMap<>();
        for (JsonbSubtype subtype : info.value()) {
            byAlias.put(subtype.alias(), subtype.type() == type.raw() ? own : of(subtype.type()));
        }
        String aliases = String.join(
                ", ", Arrays.stream(info.value()).map(JsonbSubtype::alias).toList());
        byAlias.put(null, concrete ? own : null);
        return new Deferred(json -> {
            Schema chosen = json.currentEvent() == Event.START_OBJECT ? byAlias.get(json.peekField(info.key())) : own;
            if (chosen == null) {
                throw new Mismatch("must have the field " + info.key() + ", with one of " + aliases + ".");
            }
            return chosen;
        });
    }

    private Schema object(JavaType type) {
        Map<String, Property> properties = new LinkedHashMap<>();
        Set<String> skipped = new HashSet<>();
        Set<String> unsettable = new HashSet<>();
        Map<String, BeanProperty> byJavaName = new HashMap<>();
        Executable creator = creator(type.raw());
        for (BeanProperty property : BeanProperty.of(type.raw())) {
            byJavaName.put(property.javaName, property);
            String name = property.jsonName(true);
            Type settable = property.settableType();
            if (probe != null) {
                boolean stated = statedName(property.annotation(JsonbProperty.class, true))
                        .isPresent();
                List<String> spellings = stated ? List.of(name) : probe.spellings(name);
                Optional<String> read = probe.nameThatIsRead(type, spellings);
                name = read.orElse(spellings.get(0));
                settable = JsonbProbe.seesFields(type)
                        ? read.map(same -> property.declaredType(!probe.writesGetters()))
                                .orElse(null)
                        : settable;
            }
            if (settable != null) {
                JavaType value = type.resolve(settable);
                Schema schema = member(value, property::annotation, formats(null, property, value));
                properties.put(name, new Property(name, schema, value.raw().isPrimitive(), false));
            } else if (property.hasField() && !property.isTransient(true) && creator == null) {
                unsettable.add(name);
            } else if (property.isTransient(true) || !property.hasField()) {
                skipped.add(name);
            }
        }
        for (int i = 0; creator != null && i < creator.getParameterCount(); i++) {
            Parameter parameter = creator.getParameters()[i];
            String name = parameterName(creator, i);
            BeanProperty property = byJavaName.get(name);
            if (probe != null
                    && statedName(parameter.getAnnotation(JsonbProperty.class)).isEmpty()) {
                name = probe.parameterName(type, name);
            }
            JavaType value = type.resolve(parameter.getParameterizedType());
            Schema schema = member(value, parameter::getAnnotation, formats(parameter, property, value));
            boolean required = value.raw().isPrimitive() && (property == null || !property.isTransient(false));
            properties.put(name, new Property(name, schema, required, required));
        }
        for (Class<?> parent : BeanProperty.hierarchy(type.raw())) {
            JsonbTypeInfo info = parent.getDeclaredAnnotation(JsonbTypeInfo.class);
            if (info != null) {
                properties.put(info.key(), new Property(info.key(), alias(info, type.raw()), false, false));
            }
        }
        return new ObjectSchema(List.copyOf(properties.values()), skipped, unsettable);
    }

    private Schema member(
            JavaType type, Function<Class<? extends Annotation>, @Nullable Annotation> own, Formats formats) {
        // For a property, unlike an element, Yasson also looks on the interfaces of its class.
        if (own.apply(JsonbTypeDeserializer.class) != null
                || onClass(JsonbTypeDeserializer.class, type.raw()) != null) {
            return ANY;
        }
        JsonbTypeAdapter chosen = own.apply(JsonbTypeAdapter.class) instanceof JsonbTypeAdapter adapter
                ? adapter
                : onClass(JsonbTypeAdapter.class, type.raw());
        return chosen == null ? of(type, formats) : unadapted(target(chosen), formats);
    }

    /** JSON-B ignores the type field when it is asked for a subclass, so it would read a cat as a dog. */
    private static Schema alias(JsonbTypeInfo info, Class<?> type) {
        List<String> aliases = Arrays.stream(info.value())
                .filter(subtype -> subtype.type().isAssignableFrom(type))
                .map(JsonbSubtype::alias)
                .toList();
        return new ScalarSchema(
                aliases.isEmpty() ? "left out" : String.join(" or ", aliases),
                text -> aliases.contains(text) ? text : null);
    }

    private static Formats formats(@Nullable Parameter parameter, @Nullable BeanProperty property, JavaType value) {
        BeanProperty ifDate = DateSchemas.BY_TYPE.containsKey(value.raw()) ? property : null;
        return new Formats(
                format(JsonbNumberFormat.class, parameter, property), format(JsonbDateFormat.class, parameter, ifDate));
    }

    private static <A extends Annotation> @Nullable A format(
            Class<A> annotation, @Nullable Parameter parameter, @Nullable BeanProperty property) {
        A found = find(annotation, Stream.ofNullable(parameter));
        if (found != null || property == null) {
            return found;
        }
        found = property.annotation(annotation, true);
        return found != null ? found : onClass(annotation, property.owner);
    }

    static @Nullable Executable creator(Class<?> type) {
        List<Executable> constructors = List.of(type.getDeclaredConstructors());
        return Stream.concat(constructors.stream(), Arrays.stream(type.getDeclaredMethods()))
                .filter(candidate -> find(JsonbCreator.class, Stream.of(candidate)) != null)
                .findFirst()
                .or(() -> constructors.stream()
                        .filter(candidate -> (type.isRecord() && constructors.size() == 1)
                                || candidate.isAnnotationPresent(ConstructorProperties.class))
                        .findFirst())
                .orElse(null);
    }

    private static String parameterName(Executable creator, int index) {
        ConstructorProperties listed = creator.getAnnotation(ConstructorProperties.class);
        if (listed != null && !creator.isAnnotationPresent(JsonbCreator.class)) {
            return listed.value()[index];
        }
        Parameter parameter = creator.getParameters()[index];
        return statedName(parameter.getAnnotation(JsonbProperty.class)).orElse(parameter.getName());
    }

    private static JavaType target(JsonbTypeAdapter adapter) {
        return JavaType.of(adapter.value()).resolve(JsonbAdapter.class.getTypeParameters()[1]);
    }

    private static Map<Class<?>, ScalarSchema> scalars() {
        Map<Class<?>, ScalarSchema> scalars = new HashMap<>(NumberSchemas.BY_TYPE);
        scalars.putAll(DateSchemas.BY_TYPE);
        scalars.put(Boolean.class, ScalarSchema.BOOLEAN);
        scalars.put(Character.class, ScalarSchema.CHARACTER);
        scalars.put(UUID.class, ScalarSchema.UUID_TEXT);
        scalars.put(Duration.class, new ScalarSchema("a duration such as PT5M", text -> Duration.parse(text.strip())));
        scalars.put(Period.class, new ScalarSchema("a period such as P1M", text -> Period.parse(text.strip())));
        ScalarSchema fixedZone = new ScalarSchema(
                "a zone with a fixed offset, as JSON-B drops the other rules of a TimeZone (use ZoneId)",
                text -> ZoneId.of(text).getRules().isFixedOffset() ? text : null);
        scalars.put(TimeZone.class, fixedZone);
        scalars.put(SimpleTimeZone.class, fixedZone);
        Stream.of(String.class, URI.class, URL.class, Path.class, ZoneId.class, ZoneOffset.class)
                .forEach(type -> scalars.put(type, ScalarSchema.TEXT));
        return scalars;
    }
}
