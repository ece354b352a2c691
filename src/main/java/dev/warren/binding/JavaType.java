package dev.warren.binding;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type with its variables resolved. An array's one argument is its component. */
record JavaType(Class<?> raw, List<JavaType> arguments) {
    private static final JavaType OBJECT = new JavaType(Object.class, List.of());

    private record Parameterized(Class<?> raw, List<Type> arguments) implements ParameterizedType {
        @Override
        public Type[] getActualTypeArguments() {
            return arguments.toArray(Type[]::new);
        }

        @Override
        public Type getRawType() {
            return raw;
        }

        @Override
        public @Nullable Type getOwnerType() {
            return raw.getDeclaringClass();
        }
    }

    static JavaType of(Type type) {
        return OBJECT.resolve(type);
    }

    /** Resolves a type that is written in this class, or in one of its supertypes. */
    JavaType resolve(Type type) {
        if (type instanceof ParameterizedType generic) {
            return new JavaType(
                    (Class<?>) generic.getRawType(),
                    Arrays.stream(generic.getActualTypeArguments())
                            .map(this::resolve)
                            .toList());
        }
        if (type instanceof GenericArrayType array) {
            return resolve(array.getGenericComponentType()).array();
        }
        if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        }
        if (type instanceof TypeVariable<?> variable) {
            return withSupertypes()
                    .filter(owner -> owner.raw == variable.getGenericDeclaration() && !owner.arguments.isEmpty())
                    .findFirst()
                    .map(owner -> owner.argument(
                            List.of(owner.raw.getTypeParameters()).indexOf(variable)))
                    .orElse(OBJECT);
        }
        Class<?> plain = (Class<?>) type;
        return plain.isArray() ? resolve(plain.getComponentType()).array() : new JavaType(plain, List.of());
    }

    Type toType() {
        return arguments.isEmpty() || raw.isArray()
                ? raw
                : new Parameterized(
                        raw, arguments.stream().map(JavaType::toType).toList());
    }

    Class<?> boxed() {
        return MethodType.methodType(raw).wrap().returnType();
    }

    JavaType argument(int index) {
        return index < arguments.size() ? arguments.get(index) : OBJECT;
    }

    /** This type, then its superclasses and interfaces. */
    Stream<JavaType> withSupertypes() {
        // Only this type's own variables can appear in its supertypes, and a raw type has none to offer.
        JavaType scope = arguments.isEmpty() ? OBJECT : this;
        Stream<JavaType> parents = Stream.concat(
                        Stream.ofNullable(raw.getGenericSuperclass()), Arrays.stream(raw.getGenericInterfaces()))
                .map(scope::resolve);
        return Stream.concat(Stream.of(this), parents.flatMap(JavaType::withSupertypes));
    }

    private JavaType array() {
        return new JavaType(raw.arrayType(), List.of(this));
    }

    @Override
    public String toString() {
        return arguments.isEmpty() || raw.isArray()
                ? raw.getSimpleName()
                : arguments.stream()
                        .map(JavaType::toString)
                        .collect(Collectors.joining(", ", raw.getSimpleName() + "<", ">"));
    }
}
