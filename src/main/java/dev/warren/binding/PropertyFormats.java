package dev.warren.binding;

import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import org.jspecify.annotations.Nullable;

/** The formats that apply to a property. */
record PropertyFormats(
        @Nullable JsonbNumberFormat number, @Nullable JsonbDateFormat date) {
    static final PropertyFormats NONE = new PropertyFormats(null, null);
}
