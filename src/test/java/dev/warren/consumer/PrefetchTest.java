package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefetchTest {
    private static final int KIB = 1024;
    private static final long LATER = Duration.ofSeconds(21).toNanos();

    private final Prefetch prefetch = new Prefetch(500, 4, Duration.ofMinutes(5), 0);

    @ParameterizedTest
    @CsvSource({
        "2000, 1, false",
        "2000, 4, false",
        "2000, 5, true",
        "400, 20, false",
        "450, 20, true",
        "159, 1000, false"
    })
    void deliveriesAreTooMuchWhenTheyAreBothManyAndLarge(int deliveries, long kibibytesEach, boolean tooMuch) {
        assertThat(prefetch.holdsTooMuch(deliveries, deliveries * kibibytesEach * KIB))
                .isEqualTo(tooMuch);
    }

    @Test
    void itShrinksToFourMebibytesAndGrowsBackWhenBodiesAreSmallAgain() {
        prefetch.holdsTooMuch(2000, 2000L * 16 * KIB);
        prefetch.shrinkToFitHeap(0);
        assertThat(prefetch.current()).isEqualTo(256);

        assertThat(prefetch.holdsTooMuch(256, 256L * 16 * KIB)).isFalse();
        assertThat(prefetch.grow(LATER)).isFalse();

        assertThat(prefetch.holdsTooMuch(256, 256L * KIB)).isFalse();
        assertThat(prefetch.grow(2 * LATER)).isTrue();
        assertThat(prefetch.current()).isEqualTo(2000);
    }

    @Test
    void eachWorkerKeepsTwentyDeliveries() {
        prefetch.holdsTooMuch(200, 200L * 200 * KIB);
        prefetch.shrinkToFitHeap(0);

        assertThat(prefetch.perWorker()).isEqualTo(20);
    }

    @Test
    void theLastFewDeliveriesDoNotDecideHowFarItShrinks() {
        prefetch.holdsTooMuch(2000, 2000L * 16 * KIB);
        prefetch.holdsTooMuch(1, 5000L * KIB);
        prefetch.shrinkToFitHeap(0);

        assertThat(prefetch.current()).isEqualTo(256);
    }
}
