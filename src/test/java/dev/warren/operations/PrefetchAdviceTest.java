package dev.warren.operations;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefetchAdviceTest {
    @ParameterizedTest
    @CsvSource({
        // prefetch, handling, round trip, group commit, rate limited, advised
        "20, 5, 1, false, false, 20",
        "1, 200, 1, false, false, 1",
        "1, 1, 20, false, false, 41",
        "20, 0.01, 50, false, false, 1000",
        "20, 2000, 1, false, false, 1",
        "500, 0.05, 1, true, false, 500",
        "10, 0.05, 1, true, false, 250",
        "500, 100, 1, true, false, 25",
        "1, 1, 20, false, true, 1"
    })
    void followsTheMeasuredTimes(
            int prefetch, double handling, double roundTrip, boolean group, boolean limited, int advised) {
        assertThat(PrefetchAdvice.of(prefetch, handling, roundTrip, group, limited, true)
                        .advised())
                .isEqualTo(advised);
    }

    @ParameterizedTest
    @CsvSource({"2, false, true, true", "2, true, true, false", "2, false, false, false", "50, false, true, false"})
    void suggestsGroupCommitForABacklogOfQuickMessages(
            double handling, boolean group, boolean backlog, boolean suggested) {
        assertThat(PrefetchAdvice.of(50, handling, 1, group, false, backlog)
                        .text()
                        .contains("group commit would"))
                .isEqualTo(suggested);
    }

    @ParameterizedTest
    @CsvSource({"10, 2, 250", "500, 100, 500"})
    void smallGroupsMayCallForALargerPrefetchButNeverASmallerOne(int prefetch, double handling, int advised) {
        assertThat(PrefetchAdvice.of(prefetch, handling, 1, true, false, false).advised())
                .isEqualTo(advised);
    }
}
