package dev.warren.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * One fault of a run.
 *
 * @param lasts how long things stay broken, besides what a restart takes
 * @param choice picks the instance, queue or node
 */
record Fault(Kind kind, Duration lasts, int choice) {
    enum Kind {
        KILL_INSTANCE(1, 0, 0),
        /** Too briefly for the broker to notice. */
        STALL_INSTANCE(3, 1, 3),
        /** Until the broker has given its messages to the other instance. */
        FREEZE_INSTANCE(0, 16, 17),
        ROLLING_RESTART(0, 0, 0),
        KILL_LEADER(1, 0, 0),
        KILL_CLUSTER(0, 0, 0),
        MEMORY_ALARM(2, 1, 3),
        CUT_BROKER(7, 0, 2),
        SILENT_BROKER(1, 6, 9),
        CRASH_DATABASE(5, 0, 1),
        READ_ONLY_DATABASE(4, 1, 3),
        CUT_DATABASE(7, 0, 2),
        SILENT_DATABASE(2, 2, 6),
        LOST_COMMIT_REPLY(7, 0, 0);

        /** How likely it is to come a second time. Slow faults are rare. */
        private final int weight;

        private final int leastSeconds;
        private final int mostSeconds;

        Kind(int weight, int leastSeconds, int mostSeconds) {
            this.weight = weight;
            this.leastSeconds = leastSeconds;
            this.mostSeconds = mostSeconds;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Each kind once, as far as the count allows, and the rest by weight; in the seed's order. */
    static List<Fault> plan(long seed, int count, List<Kind> kinds) {
        Random random = new Random(seed);
        List<Kind> drawn = new ArrayList<>(kinds);
        Collections.shuffle(drawn, random);
        List<Kind> weighted = kinds.stream()
                .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                .toList();
        List<Kind> urn = weighted.isEmpty() ? kinds : weighted;
        while (drawn.size() < count) {
            drawn.add(random.nextInt(drawn.size() + 1), urn.get(random.nextInt(urn.size())));
        }
        return drawn.stream()
                .limit(count)
                .map(kind -> new Fault(
                        kind,
                        Duration.ofMillis(random.nextInt(1000 * kind.leastSeconds, 1000 * kind.mostSeconds + 1)),
                        random.nextInt(Integer.MAX_VALUE)))
                .toList();
    }

    <T> T pick(List<T> candidates) {
        return candidates.get(choice % candidates.size());
    }
}
