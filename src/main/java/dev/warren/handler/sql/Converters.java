package dev.warren.handler.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses, for a parameter's type, how a JSON value becomes text that PostgreSQL stores without guessing or rounding.
 *
 * @param sampleMoney 1.5 as the database writes money
 */
record Converters(DateTimes dateTimes, String sampleMoney) {
    /** Written out, a number such as 1e1000 is 200 times as long. */
    private static final int MAX_ARRAY_GROWTH = 8 << 20;

    private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
    private static final Pattern ARRAY_ELEMENT =
            Pattern.compile(QUOTED + "|(?:[^{},\"\\\\]++|\\\\.)++", Pattern.DOTALL);
    private static final Pattern RANGE_BOUND =
            Pattern.compile(QUOTED + "|(?:[^{}()\\[\\],\"\\\\]++|\\\\.)++", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final Pattern JSON_DOCUMENT = Pattern.compile("\\s*+[\\[{]");

    interface Converter {
        /** Takes any value but null. Throws {@link InvalidValueException}. */
        String convert(JsonField value);
    }

    /** The columns are those that the statement assigns the parameter to, which the value must fit too. */
    Converter of(SqlType type, List<SqlType> columns) {
        SqlType element = type.element();
        if (element != null) {
            Converter elements = of(element, columns);
            return type.category() == SqlType.ARRAY
                    ? value -> array(value, elements, element.name().startsWith("json"))
                    : value -> range(value, elements);
        }
        Converter own = scalar(type);
        List<Converter> checks = columns.stream()
                .map(column -> limitOf(column.scalar(), type))
                .filter(limit -> !limit.equals(type))
                .map(this::scalar)
                .toList();
        return value -> {
            for (Converter check : checks) {
                check.convert(value);
            }
            return own.convert(value);
        };
    }

    /** The type that a value must also fit, so that its assignment to the column loses nothing. */
    private static SqlType limitOf(SqlType column, SqlType parameter) {
        if (parameter.isTimestamp() && column.isTimestamp()) {
            return column.size() < 0 ? parameter : parameter.withModifiers("(" + column.size() + ")");
        }
        boolean comparable = parameter.category() == column.category()
                && (column.category() != SqlType.DATE_TIME
                        || column.name().equals(parameter.name())
                        || (parameter.isTimestamp() && column.name().equals("date")));
        return comparable ? column : parameter;
    }

    private Converter scalar(SqlType type) {
        if (type.category() == SqlType.COMPOSITE) {
            return value -> {
                throw new InvalidValueException("is bound to the composite type " + type.label()
                        + " (build that from single fields, with row(:a, :b))");
            };
        }
        return switch (type.name()) {
            case "int2", "int4", "int8" -> value -> Numbers.integer(value, type);
            case "numeric" -> value -> Numbers.decimal(value, type);
            case "float4", "float8" -> value -> Numbers.floatingPoint(value, type);
            case "money" -> value -> Numbers.money(value, sampleMoney);
            case "date", "time", "timetz", "timestamp", "timestamptz" -> value -> dateTimes.convert(value, type);
            case "interval" -> value -> Intervals.convert(value, type);
            case "json", "jsonb" -> Converters::json;
            case "bytea" -> Converters::bytes;
            case "uuid" -> value -> text(value).strip();
            case "varchar", "bpchar", "name", "char" -> value -> limitedText(value, type);
            default -> Converters::text;
        };
    }

    private static String text(JsonField value) {
        if (value.isNumber()) {
            return Numbers.plain(value);
        }
        if (value.text().indexOf('\0') >= 0) {
            throw new InvalidValueException("has a NUL character, which PostgreSQL cannot store in text");
        }
        if (!Texts.wellFormed(value.text())) {
            throw new InvalidValueException("has half of a surrogate pair, which is not a character");
        }
        return value.text();
    }

    /** PostgreSQL would cut spaces at the end, and anything in a cast or in the types name and "char". */
    private static String limitedText(JsonField value, SqlType type) {
        String text = text(value);
        boolean fits = switch (type.name()) {
            case "name" -> text.getBytes(UTF_8).length <= 63;
            case "char" -> text.getBytes(UTF_8).length <= 1;
            default -> {
                String counted = type.name().equals("bpchar") ? text.stripTrailing() : text;
                yield type.size() < 0 || counted.codePointCount(0, counted.length()) <= type.size();
            }
        };
        if (!fits) {
            throw new InvalidValueException("is too long for " + type.label());
        }
        return text;
    }

    /** Read as JSON, the string "17" would become a number. */
    private static String json(JsonField value) {
        if (value.isString() && !JSON_DOCUMENT.matcher(value.text()).lookingAt()) {
            throw new InvalidValueException("is a string that holds no JSON object or array"
                    + " (to_jsonb(:name::text) stores it as a JSON string)");
        }
        return text(value);
    }

    private static String bytes(JsonField value) {
        if (!value.isString() || !(value.text().isEmpty() || value.text().startsWith("\\x"))) {
            throw new InvalidValueException("does not say how it encodes the bytes of a bytea (send \\x and hex"
                    + " digits, or write decode(:name, 'base64') or convert_to(:name, 'UTF8'))");
        }
        return text(value);
    }

    private static String range(JsonField value, Converter bounds) {
        if (!value.isString()) {
            throw new InvalidValueException("is not a range, which is a string such as [1,5)");
        }
        return convertParts(value.text(), RANGE_BOUND, "empty", bounds);
    }

    private static String array(JsonField value, Converter elements, boolean ofJson) {
        if (value.isString() && value.text().stripLeading().startsWith("{")) {
            return convertParts(value.text(), ARRAY_ELEMENT, "null", elements);
        }
        if (value.kind() != Event.START_ARRAY) {
            throw new InvalidValueException("is not an array");
        }
        StringBuilder literal = new StringBuilder(value.text().length());
        try (JsonParser parser = JsonText.parser(value.text())) {
            while (parser.hasNext()) {
                Event event = parser.next();
                if (event != Event.END_ARRAY && !literal.isEmpty() && literal.charAt(literal.length() - 1) != '{') {
                    literal.append(',');
                }
                if (event == Event.START_ARRAY && (literal.isEmpty() || !ofJson)) {
                    literal.append('{');
                } else if (event == Event.END_ARRAY) {
                    literal.append('}');
                } else if (event == Event.VALUE_NULL) {
                    literal.append("null");
                } else {
                    String text = elements.convert(JsonField.read(parser, event));
                    literal.append(event == Event.VALUE_NUMBER && text.indexOf(',') < 0 ? text : quote(text));
                }
                checkGrowth(literal, value.text());
            }
        }
        return literal.toString();
    }

    /** Converts each element or bound of a literal in PostgreSQL's own syntax, and leaves the rest for it to check. */
    private static String convertParts(String literal, Pattern parts, String keyword, Converter converter) {
        StringBuilder converted = new StringBuilder(literal.length());
        Matcher part = parts.matcher(literal);
        while (part.find()) {
            String bare = part.group().strip();
            if (!bare.isEmpty() && !bare.equalsIgnoreCase(keyword)) {
                String text = ESCAPE.matcher(part.group(1) == null ? bare : part.group(1))
                        .replaceAll("$1");
                part.appendReplacement(converted, "");
                converted.append(quote(converter.convert(JsonField.string(text))));
                checkGrowth(converted, literal);
            }
        }
        return part.appendTail(converted).toString();
    }

    private static void checkGrowth(StringBuilder converted, String original) {
        if (converted.length() - original.length() > MAX_ARRAY_GROWTH) {
            throw new InvalidValueException("grows by more than 8 MiB when its elements are written out");
        }
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
