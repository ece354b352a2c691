package dev.warren.binding;

import static java.util.Locale.ROOT;

import dev.warren.binding.ContainerSchemas.UntypedSchema;
import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.lang.reflect.Type;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how an application's {@link Jsonb} is configured. The API does not tell, so this has it read and write
 * samples, and compares the outcomes with those of a plain one.
 */
final class JsonbProbe {
    private static final String NUMBER_FORMAT = "#,##0.0";
    private static final String DATE_FORMAT = "EEEE d MMM yyyy";
    private static final String UNKNOWN_NAME = "warren-probe";
    private static final Pattern SAMPLE_NAME = Pattern.compile("(?i)(.*)first(.*)second(.*)");
    private static final Pattern EXPECTED_CLASS = Pattern.compile("processing type: class (\\S+)\\. ");
    private static final Pattern LATE_DAY = Pattern.compile("(?=(29|30|31))");
    private static final int MAX_DATE = 100;
    private static final List<String> WORD_BOUNDARIES =
            List.of("(?<=\\p{Ll})(?=\\p{Lu})", "(?<=[^\\p{Lu}])(?=\\p{Lu})", "(?<=.)(?=\\p{Lu})");
    private static final List<UnaryOperator<String>> LETTER_CASES = List.of(
            name -> name,
            name -> name.toLowerCase(ROOT),
            name -> name.toUpperCase(ROOT),
            name -> name.substring(0, 1).toUpperCase(ROOT) + name.substring(1));
    private static final List<String> SAMPLE_VALUES = List.of(
            "?",
            "1",
            "AQ==",
            "2033-11-22",
            "2033-11",
            "--11-22",
            "13:44",
            "13:44Z",
            "2033-11-22T13:44",
            "2033-11-22T13:44Z",
            "2033-11-22T13:44:55Z",
            "2033-11-22T13:44:55.666+02:00");

    /** Has fields and getters, so that any visibility strategy sees something. */
    public record Sample(
            int firstSecond,

            @JsonbProperty("number") @JsonbNumberFormat(NUMBER_FORMAT)
            double number,

            @JsonbProperty("date") @JsonbDateFormat(DATE_FORMAT)
            LocalDate date) {
        @JsonbProperty("computed")
        public boolean isComputed() {
            return true;
        }
    }

    private final Jsonb own;
    private final Jsonb plain;
    private final JsonObject written;
    private final Optional<MatchResult> sampleName;
    private final Locale locale;
    private final Map<JavaType, Boolean> customised = new ConcurrentHashMap<>();

    JsonbProbe(Jsonb own, Jsonb plain) {
        this.own = own;
        this.plain = plain;
        Sample sample = new Sample(1, -1234567.5, LocalDate.of(2033, 9, 22));
        written = JsonText.parse(own.toJson(sample)).asJsonObject();
        sampleName = written.keySet().stream()
                .flatMap(name -> SAMPLE_NAME.matcher(name).results())
                .findFirst();
        List<Locale> locales = Stream.concat(
                        Stream.of(ROOT, Locale.getDefault()), Arrays.stream(Locale.getAvailableLocales()))
                .filter(one -> new DecimalFormat(NUMBER_FORMAT, DecimalFormatSymbols.getInstance(one))
                        .format(sample.number())
                        .equals(written.getString("number", "")))
                .toList();
        locale = locales.stream()
                .filter(one -> DateTimeFormatter.ofPattern(DATE_FORMAT, one)
                        .format(sample.date())
                        .equals(written.getString("date", "")))
                .findFirst()
                .orElse(locales.isEmpty() ? ROOT : locales.get(0));
    }

    /** The locale of a format that names none. */
    Locale locale() {
        return locale;
    }

    boolean writesGetters() {
        return written.containsKey("computed");
    }

    /** What the naming strategy may make of a Java name, the likeliest first. */
    List<String> spellings(String javaName) {
        if (sampleName.isEmpty() || javaName.isEmpty()) {
            return List.of(javaName);
        }
        MatchResult sample = sampleName.get();
        String separator = Matcher.quoteReplacement(sample.group(2));
        String words = sample.group().substring(sample.end(1), sample.start(3));
        String inJava = "first" + sample.group(2) + "Second";
        Stream<String> guesses = LETTER_CASES.stream()
                .sorted(Comparator.comparing(letters -> !words.equals(letters.apply(inJava))))
                .flatMap(letters -> WORD_BOUNDARIES.stream()
                        .map(boundary -> letters.apply(javaName.replaceAll(boundary, separator))))
                .map(name -> sample.group(1) + name + sample.group(3));
        return Stream.concat(guesses, Stream.of(javaName)).distinct().toList();
    }

    /** False for a class that chooses among subtypes, as JSON-B reads all of its fields before it looks at their names. */
    static boolean seesFields(JavaType type) {
        return type.raw().getDeclaredAnnotation(JsonbTypeInfo.class) == null;
    }

    /** The first of these fields that it reads. No type can hold the value, so only skipping it has the usual outcome. */
    Optional<String> nameThatIsRead(JavaType type, List<String> names) {
        UnaryOperator<String> outcome = name -> outcome(own, "{" + quoted(name) + ":[[1e9999999999]]}", type.toType());
        String skipped = outcome.apply(UNKNOWN_NAME);
        return names.stream()
                .filter(name ->
                        !seesFields(type) || !outcome.apply(name).equalsIgnoreCase(skipped.replace(UNKNOWN_NAME, name)))
                .findFirst();
    }

    /** The field that it reads for a creator's parameter. Throws {@link Mismatch} if that cannot be found. */
    String parameterName(JavaType type, String javaName) {
        return nameThatIsRead(type, spellings(javaName))
                .orElseThrow(() -> new Mismatch("cannot be checked, as the application's Jsonb has an unusual name for "
                        + type + "." + javaName + ". State that name with @JsonbProperty."));
    }

    /** Whether an adapter, a deserializer or a format of the configuration reads this type. */
    boolean customises(JavaType type) {
        return !type.raw().isPrimitive()
                && customised.computeIfAbsent(type, same -> {
                    List<String> outcomes = outcomes(own, type);
                    // The plain one may fail for a field's type, so an error that names this type settles it.
                    return !outcomes.get(0).contains("processing type: " + type.raw() + ". ")
                            && !outcomes.equals(outcomes(plain, type));
                });
    }

    /** The class that an adapter reads in place of a customised type, if it is one with fields. */
    @Nullable
    JavaType adapterTarget(JavaType type) {
        List<String> outcomes = outcomes(own, type);
        Matcher expected = EXPECTED_CLASS.matcher(outcomes.get(0));
        try {
            JavaType target = expected.find()
                    ? JavaType.of(Class.forName(
                            expected.group(1), false, Thread.currentThread().getContextClassLoader()))
                    : null;
            return target != null && outcomes.equals(outcomes(plain, target)) ? target : null;
        } catch (ClassNotFoundException e) {
            return null;
        }
    }

    /** For a customised date. A formatter reads 31 February as the 28th, and so as it reads the day before. */
    Schema dateSchema(JavaType type) {
        return new UntypedSchema(
                "a date that exists",
                text -> text.length() > MAX_DATE
                        || LATE_DAY.matcher(text).results().noneMatch(day -> isMoved(text, day, type)));
    }

    private boolean isMoved(String text, MatchResult day, JavaType type) {
        IntFunction<Optional<Object>> on =
                other -> read(text.substring(0, day.start()) + other + text.substring(day.end(1)), type);
        int given = Integer.parseInt(day.group(1));
        Optional<Object> value = on.apply(given);
        // Digits that make no difference at all are not the day.
        return value.isPresent() && value.equals(on.apply(given - 1)) && !value.equals(on.apply(27));
    }

    private Optional<Object> read(String text, JavaType type) {
        try {
            return Optional.of(own.fromJson("[" + quoted(text) + "]", listOf(type)));
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    /** In a list, since Yasson overlooks the deserializer of a scalar that stands alone. */
    private static List<String> outcomes(Jsonb jsonb, JavaType type) {
        return SAMPLE_VALUES.stream()
                .map(text -> outcome(jsonb, "[" + quoted(text) + "]", listOf(type)))
                .toList();
    }

    private static String outcome(Jsonb jsonb, String json, Type type) {
        try {
            jsonb.fromJson(json, type);
            return "read";
        } catch (RuntimeException e) {
            return Texts.causes(e).stream().map(Throwable::getMessage).toList().toString();
        }
    }

    private static Type listOf(JavaType type) {
        return new JavaType(List.class, List.of(type)).toType();
    }

    private static String quoted(String text) {
        return JsonText.PROVIDER.createValue(text).toString();
    }
}
