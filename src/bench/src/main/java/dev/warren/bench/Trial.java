package dev.warren.bench;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One piece of work that returns figures, and throws if its outcome is wrong.
 *
 * @param warmUps how many runs come first and do not count
 * @param isLong whether it takes so long that it usually runs once
 * @param scenarios the names that select it, besides its own
 */
record Trial(
        String name, Product product, String queue, Work work, int warmUps, boolean isLong, List<String> scenarios) {
    interface Work {
        Map<Figure, Double> run(BenchEnvironment env, Contender contender) throws Exception;
    }

    /** A part of the comparison, on the queue of the same name. */
    static Trial of(String name, Product product, int warmUps, Work work) {
        return new Trial(name, product, name, work, warmUps, false, List.of(Plan.COMPARISON));
    }

    static Trial extra(String name, String queue, Work work) {
        return new Trial(name, Product.WARREN, queue, work, 0, true, List.of(Plan.EXTRAS));
    }

    Trial on(String otherQueue) {
        return new Trial(name, product, otherQueue, work, warmUps, isLong, scenarios);
    }

    Trial in(String... more) {
        List<String> all = Stream.concat(scenarios.stream(), Stream.of(more)).toList();
        return new Trial(name, product, queue, work, warmUps, isLong, all);
    }

    Trial asLong() {
        return new Trial(name, product, queue, work, warmUps, true, scenarios);
    }

    Stream<String> names() {
        return Stream.concat(Stream.of(name), scenarios.stream());
    }
}
