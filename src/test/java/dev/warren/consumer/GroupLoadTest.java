package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupLoadTest {
    private final GroupLoad load = new GroupLoad(3, 0);

    @Test
    void singleMessagesDoNotCount() {
        IntStream.range(0, 50).forEach(i -> load.started(1));

        assertThat(load.isSaturated(0)).isFalse();
    }

    @Test
    void twoGroupsForEachCoreSaturateItUntilAMomentAfterOneEnds() {
        IntStream.range(0, 5).forEach(i -> load.started(2));
        assertThat(load.isSaturated(0)).isFalse();
        load.started(2);
        assertThat(load.isSaturated(0)).isTrue();

        load.ended(2, 0);
        load.ended(2, 10_000_000);

        assertThat(load.isSaturated(14_000_000)).isTrue();
        assertThat(load.isSaturated(15_000_000)).isFalse();
    }
}
