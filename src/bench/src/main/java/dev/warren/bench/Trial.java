package dev.warren.bench;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One piece of work that gives figures, and throws if its outcome is wrong.
 *
 * @param warmUps how many runs come first and do not count
 * @param repeated false for a long check that is run once
 * @param scenarios the names that select it, besides its own
 */
record Trial(String name, Work work, int warmUps, boolean repeated, List<String> scenarios) {
    interface Work {
        Map<Figure, Double> run(BenchEnvironment env) throws Exception;
    }

    static Trial compared(String name, int warmUps, Work work, String... scenarios) {
        return new Trial(name, work, warmUps, true, with(Plan.COMPARISON, scenarios));
    }

    static Trial extra(String name, Work work, String... scenarios) {
        return new Trial(name, work, 0, false, with("extras", scenarios));
    }

    Stream<String> names() {
        return Stream.concat(Stream.of(name), scenarios.stream());
    }

    private static List<String> with(String first, String... more) {
        return Stream.concat(Stream.of(first), Stream.of(more)).toList();
    }
}
