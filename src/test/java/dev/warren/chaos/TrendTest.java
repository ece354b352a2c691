package dev.warren.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrendTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            HEAP,      50 70 90 99 100 101 100 102,              true
            HEAP,      90 92 94 96 98 100 102 104,               false
            HEAP,      99 99 99 99 99 99 80 80,                  true
            COUNT,     10 20 30 30 30 32 33 33,                  true
            COUNT,     30 33 36 39 42 45 48 51,                  false
            SIZE,      100 900 2000 2400 2000 2400 2100 2500,    true
            SIZE,      500 1000 1500 2000 2500 3000 3500 4000,   false
            UNCHECKED, 500 1000 1500 2000 2500 3000 3500 4000,   true
            RATE,      20 100 100 100 90 110 102 98,             true
            RATE,      100 100 100 100 100 100 95 90,            false
            """)
    void theLastQuarterIsComparedWithTheThird(Trend.Tolerance tolerance, String samples, boolean flat) {
        Trend trend = new Trend(
                "",
                tolerance,
                Stream.of(samples.split(" ")).map(Double::valueOf).toList());

        assertThat(trend.isFlat()).isEqualTo(flat);
    }
}
