package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefetchTest {
    private static final int KIB = 1024;
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final Prefetch prefetch = new Prefetch(500, 4, Duration.ofMinutes(5), 0);

    @ParameterizedTest
    @CsvSource({
        "2000, 1, 2000",
        "2000, 8, 2000",
        "2000, 16, 512",
        "400, 40, 2000",
        "450, 40, 204",
        "1, 9000, 2000",
        "159, 500, 2000",
        "160, 500, 80"
    })
    void itFallsWhenDeliveriesAreBothManyAndLarge(int deliveries, long kibibytesEach, int expected) {
        assertThat(prefetch.fitTo(deliveries, deliveries * kibibytesEach * KIB, 0))
                .isEqualTo(expected != 2000);
        assertThat(prefetch.current()).isEqualTo(expected);
    }

    @Test
    void itStaysWhileSizesVaryALittleAndRisesWhenBodiesAreSmallAgain() {
        prefetch.fitTo(2000, 2000L * 32 * KIB, 0);
        assertThat(prefetch.perWorker()).isEqualTo(64);

        assertThat(prefetch.fitTo(2000, 2000L * 40 * KIB, 10 * SECOND)).isFalse();
        assertThat(prefetch.fitTo(256, 256L * 20 * KIB, 20 * SECOND)).isFalse();
        assertThat(prefetch.fitTo(0, 0, 30 * SECOND)).isFalse();

        assertThat(prefetch.fitTo(256, 256L * KIB, 30 * SECOND)).isTrue();
        assertThat(prefetch.current()).isEqualTo(2000);
    }

    @Test
    void itSettlesWhenOneBodyInAHundredIsLarge() {
        Random random = new Random(1);
        int changes = 0;
        for (long now = 0; now < 600 * SECOND; now += SECOND / 20) {
            int held = prefetch.current();
            long bytes = random.ints(held, 0, 100)
                    .mapToLong(n -> n == 0 ? KIB * KIB : KIB)
                    .sum();
            changes += prefetch.fitTo(held, bytes, now) ? 1 : 0;
        }

        assertThat(changes).isBetween(1, 3);
    }

    @Test
    void itAsksForNoNewSubscriptionWhileLargeBodiesWouldKeepThatAsLow() {
        prefetch.shrinkToWaitLess(0);
        prefetch.fitTo(500, 500L * 40 * KIB, 0);

        assertThat(prefetch.grow(21 * SECOND)).isFalse();
        assertThat(prefetch.current()).isEqualTo(204);

        prefetch.fitTo(204, 204L * KIB, 22 * SECOND);
        assertThat(prefetch.current()).isEqualTo(2000);
    }

    @Test
    void smallBodiesDoNotUndoWhatWasLoweredBecauseDeliveriesWaited() {
        prefetch.shrinkToWaitLess(0);

        assertThat(prefetch.fitTo(500, 500L * KIB, 10 * SECOND)).isFalse();
        assertThat(prefetch.current()).isEqualTo(500);
    }
}
