package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.store.Age;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class BacklogAgeTest {
    private final BacklogAge age = new BacklogAge();

    @Test
    void aBacklogFromBeforeTheStartIsAtLeastThatOldUntilATimestampTells() {
        age.observe(at(1000), 5, 0, 0, null);
        age.observe(at(1060), 5, 0, 0, null);
        assertThat(age.get()).isEqualTo(Age.atLeast(at(1000)));

        age.observe(at(1061), 0, 5, 0, at(100));
        assertThat(age.get()).isEqualTo(Age.exact(at(100)));
    }

    @Test
    void aRestartKeepsTheAgeUnlessTheQueueHasEmptied() {
        age.restore(Age.exact(at(100)));
        age.observe(at(1000), 5, 0, 0, null);
        assertThat(age.get()).isEqualTo(Age.exact(at(100)));

        age.observe(at(1001), 0, 0, 0, null);
        assertThat(age.get()).isNull();
    }

    @Test
    void messagesThatGoBackToTheBrokerKeepTheirAge() {
        age.observe(at(100), 0, 0, 0, null);
        age.observe(at(101), 0, 5, 0, null);
        age.observe(at(900), 0, 5, 0, null);
        age.observe(at(902), 0, 0, 0, null);
        age.observe(at(910), 5, 0, 0, null);

        assertThat(age.get()).isEqualTo(Age.exact(at(100)));
    }

    @Test
    void aTimestampFromBeforeTheQueueWasEmptyOrFromTheFutureIsIgnored() {
        age.observe(at(900), 0, 0, 0, at(100));
        age.observe(at(910), 5, 0, 0, at(100));
        age.observe(at(920), 5, 0, 0, at(5000));

        assertThat(age.get()).isEqualTo(Age.exact(at(900)));
    }

    @Test
    void withoutTimestampsTheAgeBecomesAnUpperBoundOnceTheFirstBacklogHasLeft() {
        age.observe(at(100), 5, 0, 0, null);
        age.observe(at(110), 9, 0, 4, null);
        assertThat(age.get()).isEqualTo(Age.atLeast(at(100)));

        age.observe(at(120), 9, 0, 1, null);
        assertThat(age.get()).isEqualTo(new Age(at(100), Age.Precision.AT_MOST));
    }

    static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
