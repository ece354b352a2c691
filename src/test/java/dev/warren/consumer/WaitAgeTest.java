package dev.warren.consumer;

import static dev.warren.consumer.BacklogAgeTest.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.store.Age;
import org.junit.jupiter.api.Test;

class WaitAgeTest {
    private final WaitAge age = new WaitAge();

    @Test
    void aPauseOnlyInterruptsAWait() {
        age.observe(at(0), null, false, 1);
        age.observe(at(10), "down", false, 0);
        age.observe(at(20), null, true, 0);
        age.observe(at(900), null, true, 0);
        assertThat(age.observe(at(901), null, false, 0)).isNull();

        assertThat(age.observe(at(910), "down", false, 0)).isEqualTo(Age.exact(at(10)));
    }

    @Test
    void aWaitAfterTheStartMayBeOlderUnlessItsCauseIsKnownFromBefore() {
        age.restore("down", Age.exact(at(10)));
        assertThat(age.observe(at(900), "starting", false, 0)).isEqualTo(Age.atLeast(at(900)));

        age.observe(at(901), null, false, 0);
        assertThat(age.observe(at(902), "down", false, 0)).isEqualTo(Age.exact(at(10)));
    }

    @Test
    void aHandledMessageOrALongQuietEndsAWaitForGood() {
        age.observe(at(10), "down", false, 0);
        age.observe(at(20), null, false, 1);
        assertThat(age.observe(at(21), "down", false, 0)).isEqualTo(Age.exact(at(21)));

        age.observe(at(30), null, false, 0);
        age.observe(at(100), null, false, 0);
        assertThat(age.observe(at(101), "down", false, 0)).isEqualTo(Age.exact(at(101)));
    }
}
