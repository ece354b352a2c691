package dev.warren.handler.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Fuzz;
import java.time.Duration;
import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
    private static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' 120 '                       | 120
            99999999999999999999999       | 3600
            Mon, 02 Mar 2026 10:01:30 GMT | 90
            Tue, 03 Mar 2026 10:00:00 GMT | 3600
            Sun, 01 Mar 2026 10:00:00 GMT | 0
            8.0                           | 8
            0.2                           | 1
            1.0E1                         | 10
            8s                            | 8
            8, 8                          | 8
            1772445690                    | 90
            Mon, 2 Mar 2026 10:01:30 UTC  | 90
            tue, 02 mar 2026 12:01:30 +0200 | 90
            Monday, 02-Mar-26 10:01:30 GMT | 90
            Mon Mar  2 10:01:30 2026      | 90
            2026-03-02T10:01:29.500Z      | 90
            2026-03-02 11:01:30+01:00     | 90
            -5                            | 0
            soon                          | 0
            """)
    void isSecondsOrADate(String header, long seconds) {
        assertThat(RetryAfter.parse(header, "", NOW)).hasSeconds(seconds);
    }

    @Test
    void aDateCountsFromTheReceiversClock() {
        assertThat(RetryAfter.parse("Mon, 02 Mar 2026 09:00:08 GMT", "Mon, 02 Mar 2026 09:00:00 GMT", NOW))
                .hasSeconds(8);
    }

    @Test
    void noTextIsNegativeOrOverAnHour() {
        Fuzz.of("1.5e2 s, 3", "1772442000", "Mon, 02 Mar 2026 09:00:08 GMT", "2026-03-02T09:00:08.5+01:00")
                .text(text ->
                        assertThat(RetryAfter.parse(text, text, NOW)).isBetween(Duration.ZERO, Duration.ofHours(1)));
    }

    @Property(seed = "1", tries = 200)
    void noNumberIsNegativeOrOverAnHour(@ForAll long number) {
        assertThat(RetryAfter.parse(Long.toString(number), "", NOW)).isBetween(Duration.ZERO, Duration.ofHours(1));
    }
}
