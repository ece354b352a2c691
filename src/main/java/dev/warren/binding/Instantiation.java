package dev.warren.binding;

import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the types that JSON-B cannot build from any body. A field's type is left alone, as a body may omit the field. */
final class Instantiation {
    private Instantiation() {}

    /** Why no body can be a value of this type, if none can. */
    static Optional<String> problem(JavaType type) {
        Class<?> raw = type.raw();
        if (Stream.of(JsonbTypeDeserializer.class, JsonbTypeAdapter.class, JsonbTypeInfo.class)
                .anyMatch(annotation -> BeanProperty.onClass(annotation, raw) != null)) {
            return Optional.empty();
        }
        if (raw.isArray() || raw == Optional.class || Collection.class.isAssignableFrom(raw)) {
            return isPlatformClass(raw) || raw.isArray() ? problem(type.argument(0)) : Optional.empty();
        }
        if (Map.class.isAssignableFrom(raw)) {
            return isPlatformClass(raw) ? problem(type.argument(1)) : Optional.empty();
        }
        if (raw.isEnum() || (isPlatformClass(raw) && !raw.getPackageName().matches("java\\.(io|nio|util\\.stream)"))) {
            return Optional.empty();
        }
        return Optional.ofNullable(fault(raw)).map(fault -> raw.getName() + " " + fault);
    }

    private static @Nullable String fault(Class<?> type) {
        Executable creator = SchemaFactory.creator(type);
        if (creator == null && Modifier.isAbstract(type.getModifiers())) {
            return "is abstract, and has no @JsonbTypeInfo";
        }
        if (creator == null && type.isRecord()) {
            return "has several constructors, and none is the @JsonbCreator";
        }
        Optional<Executable> constructor = Optional.ofNullable(creator)
                .or(() -> Arrays.stream(type.getDeclaredConstructors())
                        .filter(candidate -> candidate.getParameterCount() == 0)
                        .findFirst());
        if (constructor.isEmpty()) {
            return "has neither a constructor without parameters nor a @JsonbCreator";
        }
        int access = constructor.get().getModifiers();
        boolean accessible = Modifier.isProtected(access)
                || (Modifier.isPublic(access) && (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0);
        return accessible ? null : "or its constructor is not public";
    }

    private static boolean isPlatformClass(Class<?> type) {
        return type.getPackageName().matches("(java|javax|jakarta)\\..*");
    }
}
