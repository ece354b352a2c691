package dev.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerVersionTest {
    @ParameterizedTest
    @CsvSource({"3.10.8, ''", "3.13.7, ''", "4.0.0-rc.1, 56", "4.2.5, 56", "4.3.0, 12356", "5.0.0, 12356", "?, 12356"})
    void thePrioritiesThatReorderAQuorumQueueDependOnTheVersion(String version, String reordering) {
        assertThat(IntStream.rangeClosed(0, 6)
                        .filter(BrokerVersion.parse(version)::reordersQuorumQueue)
                        .mapToObj(Integer::toString)
                        .reduce("", String::concat))
                .isEqualTo(reordering);
    }
}
