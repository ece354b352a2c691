package dev.warren.handler.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL type. A domain is represented by its base type.
 *
 * @param name the catalog's name of a built-in type, such as int4; empty for any other type
 * @param category the catalog's {@code typcategory}
 * @param label as SQL writes it, such as numeric(10,2)
 * @param size the first modifier in the label, or -1
 * @param scale the second modifier, or 0
 * @param element what an array or a range is made of
 */
record SqlType(
        String name,
        char category,
        String label,
        int size,
        int scale,
        @Nullable SqlType element) {
    static final char ARRAY = 'A';
    static final char COMPOSITE = 'C';
    static final char DATE_TIME = 'D';

    private static final Pattern MODIFIERS = Pattern.compile("\\((\\d{1,9})(?:,(-?\\d{1,9}))?\\)");

    static SqlType of(String name, char category, String label, @Nullable SqlType element) {
        Matcher modifiers = MODIFIERS.matcher(label);
        int size = modifiers.find() ? Integer.parseInt(modifiers.group(1)) : -1;
        int scale = size >= 0 && modifiers.group(2) != null ? Integer.parseInt(modifiers.group(2)) : 0;
        return new SqlType(name, category, label, size, scale, element);
    }

    /** With the modifiers of a cast, such as "(10,2)". Those of an array apply to its elements. */
    SqlType withModifiers(String modifiers) {
        return element == null
                ? of(name, category, label + modifiers, null)
                : of(name, category, label, element.withModifiers(modifiers));
    }

    SqlType scalar() {
        return element == null ? this : element.scalar();
    }

    boolean isTimestamp() {
        return name.startsWith("timestamp");
    }
}
