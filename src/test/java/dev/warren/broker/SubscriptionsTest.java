package dev.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubscriptionsTest {
    @ParameterizedTest
    @CsvSource({"1, 3", "18, 3", "300, 50", "1000, 60"})
    void manyIdleQueuesAreSubscribedToAnewLessOften(int queues, int seconds) {
        assertThat(Subscriptions.maxIdleInCluster(queues)).hasSeconds(seconds);
    }
}
