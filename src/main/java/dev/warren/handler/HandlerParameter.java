package dev.warren.handler;

import dev.warren.Delivery;
import dev.warren.MessageTypes;
import dev.warren.config.Names;
import dev.warren.config.SettingException;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an application's method takes: a body, a {@code Delivery} of it, or a list of those deliveries. */
public record HandlerParameter(Shape shape, Type bodyType) {
    enum Shape {
        BODY,
        DELIVERY,
        DELIVERY_LIST
    }

    public static HandlerParameter of(Type type) {
        Type inDelivery = argumentOf(type, Delivery.class);
        if (inDelivery != null) {
            return new HandlerParameter(Shape.DELIVERY, inDelivery);
        }
        Type inList = argumentOf(argumentOf(type, List.class), Delivery.class);
        return inList == null
                ? new HandlerParameter(Shape.BODY, type)
                : new HandlerParameter(Shape.DELIVERY_LIST, inList);
    }

    /** The names that a queue with this parameter subscribes to. Throws {@link SettingException} for an unfit one. */
    public List<String> eventTypes() {
        return bodyClasses().stream()
                .flatMap(type -> MessageTypes.declared(type).map(name -> checked(name, type)).stream())
                .distinct()
                .toList();
    }

    /** The body's class, and the subtypes that JSON-B may build in its place. */
    List<Class<?>> bodyClasses() {
        Type raw = bodyType instanceof ParameterizedType generic ? generic.getRawType() : bodyType;
        return withSubtypes((Class<?>) raw).distinct().toList();
    }

    /** Whether the body's type is concrete, and has no {@code Delivery} in it that would be read from the body. */
    boolean isReadable() {
        return (bodyType instanceof Class<?> || bodyType instanceof ParameterizedType) && !hasDelivery(bodyType);
    }

    private static boolean hasDelivery(Type type) {
        return type instanceof ParameterizedType generic
                ? hasDelivery(generic.getRawType())
                        || Arrays.stream(generic.getActualTypeArguments()).anyMatch(HandlerParameter::hasDelivery)
                : type == Delivery.class;
    }

    private static Stream<Class<?>> withSubtypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.ofNullable(type.getDeclaredAnnotation(JsonbTypeInfo.class))
                        .flatMap(info -> Arrays.stream(info.value()))
                        .map(JsonbSubtype::type)
                        .filter(subtype -> subtype != type)
                        .flatMap(HandlerParameter::withSubtypes));
    }

    /** In a binding, * and # would be wildcards. */
    private static String checked(String name, Class<?> type) {
        if (!name.matches("[^*#\"]+") || !Names.fitsShortString(name)) {
            throw new SettingException(
                    "The @MessageType of " + type.getName() + " must have 1 to 255 bytes, and no *, # or \".");
        }
        return name;
    }

    private static @Nullable Type argumentOf(@Nullable Type type, Class<?> raw) {
        return type instanceof ParameterizedType generic && generic.getRawType() == raw
                ? generic.getActualTypeArguments()[0]
                : null;
    }
}
