package dev.warren.binding;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbVisibility;
import jakarta.json.bind.config.PropertyVisibilityStrategy;
import java.beans.Introspector;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class's field, getter and setter of one name, and what the rules of JSON-B make of them. */
final class BeanProperty {
    final String javaName;

    /** The most specific class that declares a part of it. Its annotations apply. */
    final Class<?> owner;

    private @Nullable Field field;
    private final List<Method> getters = new ArrayList<>();
    private final List<Method> setters = new ArrayList<>();

    private BeanProperty(String javaName, Class<?> owner) {
        this.javaName = javaName;
        this.owner = owner;
    }

    static Collection<BeanProperty> of(Class<?> type) {
        Map<String, BeanProperty> found = new TreeMap<>();
        for (Class<?> declarer : hierarchy(type)) {
            Class<?> owner = declarer.isInterface() ? type : declarer;
            for (Field field : declarer.getDeclaredFields()) {
                if (!field.isSynthetic() && !Modifier.isStatic(field.getModifiers())) {
                    BeanProperty property =
                            found.computeIfAbsent(field.getName(), name -> new BeanProperty(name, owner));
                    property.field = property.field == null ? field : property.field;
                }
            }
            // Of overloaded setters, Yasson takes the last.
            Method[] methods = declarer.getDeclaredMethods();
            for (int i = methods.length - 1; i >= 0; i--) {
                Method method = methods[i];
                String name = propertyName(method, type.isRecord() && found.containsKey(method.getName()));
                if (name != null && !method.isBridge() && !Modifier.isStatic(method.getModifiers())) {
                    BeanProperty property = found.computeIfAbsent(name, same -> new BeanProperty(name, owner));
                    (method.getParameterCount() == 0 ? property.getters : property.setters).add(method);
                }
            }
        }
        return found.values();
    }

    /** The class, its superclasses, and then its interfaces. */
    static List<Class<?>> hierarchy(Class<?> type) {
        return JavaType.of(type)
                .withSupertypes()
                .<Class<?>>map(JavaType::raw)
                .filter(one -> one != Object.class && one != Record.class)
                .distinct()
                .sorted(Comparator.comparing(one -> one.isInterface() && one != type))
                .toList();
    }

    /** Looks on a class, its interfaces and its package. */
    static <A extends Annotation> @Nullable A onClass(Class<A> annotation, Class<?> type) {
        Stream<Class<?>> interfaces = hierarchy(type).stream().filter(Class::isInterface);
        return find(
                annotation,
                Stream.of(Stream.of(type), interfaces, Stream.ofNullable(type.getPackage()))
                        .flatMap(part -> part));
    }

    /** The first such annotation on the elements, or on an annotation of theirs. */
    static <A extends Annotation> @Nullable A find(Class<A> annotation, Stream<? extends AnnotatedElement> elements) {
        return elements.flatMap(element -> Stream.concat(
                        Stream.of(element),
                        Arrays.stream(element.getAnnotations()).map(Annotation::annotationType)))
                .map(element -> element.getAnnotation(annotation))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Looks on the setter or the getter, and then on the field. */
    <A extends Annotation> @Nullable A annotation(Class<A> annotation, boolean forSetting) {
        return find(annotation, Stream.concat((forSetting ? setters : getters).stream(), Stream.ofNullable(field)));
    }

    /** Looks on the field, the getter and the setter. */
    <A extends Annotation> @Nullable A annotation(Class<A> annotation) {
        return find(
                annotation,
                Stream.of(Stream.ofNullable(field), getters.stream(), setters.stream())
                        .flatMap(part -> part));
    }

    String jsonName(boolean forSetting) {
        return statedName(annotation(JsonbProperty.class, forSetting)).orElse(javaName);
    }

    /** The name that the annotation gives, to which no naming strategy applies. */
    static Optional<String> statedName(@Nullable JsonbProperty named) {
        return Optional.ofNullable(named).map(JsonbProperty::value).filter(name -> !name.isEmpty());
    }

    @Nullable
    Field field() {
        return field;
    }

    /** The type of value that JSON-B sets, given that a visibility strategy lets it set one. */
    @Nullable
    Type declaredType(boolean preferField) {
        if (field != null && (preferField || setters.isEmpty())) {
            return field.getGenericType();
        }
        return setters.isEmpty() ? null : setters.get(0).getGenericParameterTypes()[0];
    }

    /** Whether the application has said that it is no part of the JSON. */
    boolean isTransient(boolean forSetting) {
        return annotation(JsonbTransient.class, forSetting) != null
                || (field != null && Modifier.isTransient(field.getModifiers()));
    }

    /** Whether it is state, and not just a getter that computes something. */
    boolean hasField() {
        return field != null;
    }

    /** The type of value that JSON-B sets, or null if it sets none. */
    @Nullable
    Type settableType() {
        if (field != null && Modifier.isFinal(field.getModifiers())) {
            return null;
        }
        AccessibleObject member = visible(true);
        return member instanceof Method setter
                ? setter.getGenericParameterTypes()[0]
                : member instanceof Field direct ? direct.getGenericType() : null;
    }

    /** The setter, getter or field that JSON-B uses, if any. */
    @Nullable
    AccessibleObject visible(boolean forSetting) {
        if (isTransient(forSetting)) {
            return null;
        }
        Method method = (forSetting ? setters : getters).stream().findFirst().orElse(null);
        PropertyVisibilityStrategy strategy = strategy();
        if (strategy != null) {
            return method != null && strategy.isVisible(method)
                    ? method
                    : field != null && strategy.isVisible(field) ? field : null;
        }
        if (method != null) {
            return Modifier.isPublic(method.getModifiers()) ? method : null;
        }
        return field != null && Modifier.isPublic(field.getModifiers()) ? field : null;
    }

    private @Nullable PropertyVisibilityStrategy strategy() {
        JsonbVisibility visibility =
                find(JsonbVisibility.class, Stream.concat(Stream.of(owner), Stream.ofNullable(owner.getPackage())));
        if (visibility == null) {
            return null;
        }
        try {
            Constructor<? extends PropertyVisibilityStrategy> constructor =
                    visibility.value().getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "Cannot create " + visibility.value().getName(), e);
        }
    }

    private static @Nullable String propertyName(Method method, boolean recordAccessor) {
        String name = method.getName();
        int parameters = method.getParameterCount();
        if (recordAccessor && parameters == 0) {
            return name;
        }
        int prefix = parameters == 0 && name.startsWith("is")
                ? 2
                : (parameters == 0 && name.startsWith("get")) || (parameters == 1 && name.startsWith("set")) ? 3 : 0;
        return prefix == 0 ? null : Introspector.decapitalize(name.substring(prefix));
    }
}
