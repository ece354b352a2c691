package dev.warren.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a seed decides. */
class SeedTest {
    private static final List<Fault.Kind> KINDS = List.of(Fault.Kind.values());

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aPlanHasEveryKindOfFault(long seed) {
        List<List<Fault>> plan = Fault.plan(seed, 30, KINDS);

        assertThat(plan).isEqualTo(Fault.plan(seed, 30, KINDS)).isNotEqualTo(Fault.plan(seed + 1, 30, KINDS));
        assertThat(plan.stream().flatMap(List::stream).map(Fault::kind))
                .hasSize(30)
                .containsAll(KINDS);
        assertThat(plan).hasSizeLessThan(15);
    }

    @Test
    void faultsOfOnePartNeverOverlap() {
        assertThat(Fault.plan(1, 6, List.of(Fault.Kind.CRASH_DATABASE, Fault.Kind.FAIL_OVER_DATABASE)))
                .hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 77, 5_000})
    void aWorkloadHasEachNumberOnce(int messages) {
        List<List<MessageBatch>> workload = Workload.of(7, messages, false);

        assertThat(workload).isEqualTo(Workload.of(7, messages, false));
        assertThat(workload.stream()
                        .flatMap(List::stream)
                        .flatMap(batch -> batch.messages().stream())
                        .map(Message::number)
                        .sorted())
                .isEqualTo(LongStream.range(0, messages).boxed().toList());
    }
}
