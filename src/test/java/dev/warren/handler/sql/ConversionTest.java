package dev.warren.handler.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $1.50     | 1234.5 | 1234.5
            1,50 €    | 1234.5 | 1234,5
            د.ك 1.500 | 0.125  | 0.125
            ￥2        | 1234.0 | 1234
            """)
    void moneyIsWrittenInTheLocaleOfTheDatabase(String sample, String amount, String text) {
        assertThat(Numbers.money(JsonField.string(amount), sample)).isEqualTo(text);
    }

    @Property(seed = "1", tries = 500)
    void everyInstantKeepsItsMeaning(
            @ForAll @LongRange(min = -9_000_000_000L, max = 9_000_000_000L) long second,
            @ForAll @IntRange(min = -48, max = 56) int quarters) {
        OffsetDateTime time = Instant.ofEpochSecond(second).atOffset(ZoneOffset.ofTotalSeconds(quarters * 900));

        for (DateTimeFormatter format :
                List.of(DateTimeFormatter.ISO_DATE_TIME, DateTimeFormatter.RFC_1123_DATE_TIME)) {
            assertThat(new DateTimes(null).convert(JsonField.string(format.format(time)), type("timestamptz")))
                    .isEqualTo(time.toString());
        }
    }

    @Property(seed = "1", tries = 500)
    void everyDurationKeepsItsLength(@ForAll int seconds) {
        assertThat(Intervals.convert(
                        JsonField.string(Duration.ofSeconds(seconds).toString()), type("interval")))
                .isEqualTo("0 months 0 days " + seconds + " seconds");
    }

    @Property(seed = "1", tries = 500)
    void everyDoubleFitsItsType(@ForAll long bits) {
        String text = Double.toString(Double.longBitsToDouble(bits));

        assertThat(Numbers.floatingPoint(JsonField.string(text), type("float8")))
                .isEqualTo(text);
    }

    @Property(seed = "1", tries = 5000)
    void anyTextIsConvertedOrRefusedWithAReason(@ForAll("text") String text, @ForAll("types") SqlType type) {
        try {
            assertThat(new Converters(new DateTimes(ZoneOffset.UTC), "$1.50")
                            .of(type, List.of())
                            .convert(JsonField.string(text)))
                    .isNotBlank();
        } catch (InvalidValueException e) {
            assertThat(e.getMessage()).matches("(is|has|would) .+");
        }
    }

    @Property(seed = "1", tries = 300)
    void aFieldIsTheSameJsonAsInTheBody(@ForAll("json") String json) {
        assertThat(JsonText.parse(
                        JsonText.read("[" + json + "]", JsonField::read).text()))
                .isEqualTo(JsonText.parse("[" + json + "]"));
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of(
                        "2026", "03", "1", "0", "99", "-", "+", ":", ".", " ", "T", "Z", "P", "e", "Mar", "pm", "d")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<SqlType> types() {
        return Arbitraries.of("date", "time", "timetz", "timestamptz", "interval", "int4", "float4", "numeric", "money")
                .map(ConversionTest::type);
    }

    @Provide
    Arbitrary<String> json() {
        return Arbitraries.recursive(
                () -> Arbitraries.of("1.50", "-1e3", "null", "true", "\"\\\"\\u0001é\"", "[ ]", "{ }"),
                inner -> inner.tuple2()
                        .flatMap(two -> Arbitraries.of("[%s, %s]", "{\"a\": %s, \"b\\n\": %s}")
                                .map(shape -> shape.formatted(two.get1(), two.get2()))),
                0,
                4);
    }

    private static SqlType type(String name) {
        return SqlType.of(name, 'U', name, null);
    }
}
