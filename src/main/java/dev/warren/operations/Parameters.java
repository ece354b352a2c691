package dev.warren.operations;

import dev.warren.config.Names;
import dev.warren.message.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a person gave by name. A blank value is refused, since taking it for none would widen a filter. */
final class Parameters {
    private static final int LONGEST = 1_000;

    private final Map<String, String> given;

    Parameters(Map<String, String> given) {
        this.given = given;
    }

    Parameters only(List<String> known) {
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw new OperationException.Invalid(
                        "\"" + Texts.clip(name, 100) + "\" is unknown. There are: " + String.join(", ", known) + ".");
            }
        }
        return this;
    }

    <T> @Nullable T parsed(String name, String allowed, Function<String, Optional<T>> parser) {
        String value = given.get(name);
        if (value == null) {
            return null;
        }
        if (value.isBlank()) {
            throw new OperationException.Invalid("\"" + name + "\" is blank. Give it a value, or leave it out.");
        }
        return Optional.of(value.strip())
                .filter(text -> text.length() <= LONGEST && Texts.wellFormed(text))
                .flatMap(parser)
                .orElseThrow(() -> new OperationException.Invalid(
                        "\"" + name + "\" is \"" + Texts.clip(value, 100) + "\". It must be " + allowed + "."));
    }

    @Nullable
    String text(String name) {
        return parsed(name, "valid text of at most " + LONGEST + " characters", Optional::of);
    }

    @Nullable
    String queue() {
        return parsed("queue", "a queue's name", name -> Optional.of(name).filter(Parameters::couldNameQueue));
    }

    @Nullable
    Long whole(String name, long most) {
        return parsed(
                name,
                "a whole number from 1 to " + most,
                text -> Optional.of(text)
                        .filter(digits -> digits.matches("\\d{1,18}"))
                        .map(Long::valueOf)
                        .filter(number -> number >= 1 && number <= most));
    }

    <T> @Nullable T choice(String name, List<T> choices, Function<T, String> word) {
        return parsed(
                name,
                "one of " + choices.stream().map(word).collect(Collectors.joining(", ")),
                text -> choices.stream()
                        .filter(choice -> word.apply(choice).equalsIgnoreCase(text))
                        .findFirst());
    }

    static boolean couldNameQueue(String name) {
        return !name.isEmpty() && Names.fitsShortString(name) && name.indexOf('\0') < 0;
    }

    /** An id that is malformed names nothing, like one that is unknown. */
    static UUID id(String text, String what) {
        if (!text.strip().matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw missing(what, text);
        }
        return UUID.fromString(text.strip());
    }

    static OperationException missing(String what, Object id) {
        return new OperationException.NotFound("There is no " + what + " \"" + Texts.clip(id.toString(), 300) + "\".");
    }
}
