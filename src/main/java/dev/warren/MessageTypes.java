package dev.warren;

import jakarta.json.JsonValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The names under which classes are sent and dispatched. See {@link MessageType}. */
public final class MessageTypes {
    private static final ClassValue<Optional<String>> NAMES = new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
            return declared(type).or(() -> isPlainData(type) ? Optional.empty() : Optional.of(type.getSimpleName()));
        }
    };

    private MessageTypes() {}

    /** The declared name, or else the simple name. Text, bytes, collections and the JDK's other classes have none. */
    public static Optional<String> of(Class<?> type) {
        return NAMES.get(type);
    }

    /** The {@link MessageType} of the class, or else of a superclass or an interface. */
    public static Optional<String> declared(Class<?> type) {
        MessageType own = type.getAnnotation(MessageType.class);
        return own != null
                ? Optional.of(own.value())
                : Stream.<Class<?>>concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                        .flatMap(parent -> declared(parent).stream())
                        .findFirst();
    }

    private static boolean isPlainData(Class<?> type) {
        return type.isArray()
                || type.isAnonymousClass()
                || type.getPackageName().startsWith("java.")
                || Stream.of(Collection.class, Map.class, JsonValue.class)
                        .anyMatch(data -> data.isAssignableFrom(type));
    }
}
