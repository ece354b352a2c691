package dev.warren.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a seed decides. */
class SeedTest {
    private static final List<Fault.Kind> KINDS = List.of(Fault.Kind.values());

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aPlanHasEveryKindOfFault(long seed) {
        List<Fault> plan = Fault.plan(seed, 30, KINDS);

        assertThat(plan)
                .hasSize(30)
                .isEqualTo(Fault.plan(seed, 30, KINDS))
                .isNotEqualTo(Fault.plan(seed + 1, 30, KINDS));
        assertThat(plan).extracting(Fault::kind).containsAll(KINDS);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 77, 5_000})
    void aWorkloadHasEachNumberOnce(int messages) {
        List<List<MessageBatch>> workload = Workload.of(7, messages);

        assertThat(workload).isEqualTo(Workload.of(7, messages));
        assertThat(workload.stream()
                        .flatMap(List::stream)
                        .flatMap(batch -> batch.messages().stream())
                        .map(Message::number)
                        .sorted())
                .isEqualTo(LongStream.range(0, messages).boxed().toList());
    }
}
