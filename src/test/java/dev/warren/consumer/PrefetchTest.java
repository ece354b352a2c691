package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefetchTest {
    private static final int KIB = 1024;

    private final Prefetch prefetch = new Prefetch(500, 4, Duration.ofMinutes(5), 0);

    @ParameterizedTest
    @CsvSource({
        "2000, 1, 2000",
        "2000, 4, 2000",
        "2000, 8, 512",
        "400, 20, 2000",
        "450, 20, 204",
        "1, 9000, 2000",
        "159, 500, 2000",
        "160, 500, 80"
    })
    void itFallsWhenDeliveriesAreBothManyAndLarge(int deliveries, long kibibytesEach, int expected) {
        assertThat(prefetch.fitTo(deliveries, deliveries * kibibytesEach * KIB)).isEqualTo(expected != 2000);
        assertThat(prefetch.current()).isEqualTo(expected);
    }

    @Test
    void itStaysWhileSizesVaryALittleAndRisesWhenBodiesAreSmallAgain() {
        prefetch.fitTo(2000, 2000L * 16 * KIB);
        assertThat(prefetch.perWorker()).isEqualTo(64);

        assertThat(prefetch.fitTo(2000, 2000L * 20 * KIB)).isFalse();
        assertThat(prefetch.fitTo(256, 256L * 10 * KIB)).isFalse();
        assertThat(prefetch.fitTo(0, 0)).isFalse();

        assertThat(prefetch.fitTo(256, 256L * KIB)).isTrue();
        assertThat(prefetch.current()).isEqualTo(2000);
    }

    @Test
    void smallBodiesDoNotUndoWhatWasLoweredBecauseDeliveriesWaited() {
        prefetch.shrinkToWaitLess(0);

        assertThat(prefetch.fitTo(500, 500L * KIB)).isFalse();
        assertThat(prefetch.current()).isEqualTo(500);
    }
}
