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
 * @param after how long after the start of its round it strikes
 * @param lasts how long things stay broken, besides what a restart takes
 * @param choice picks the instance, queue or node
 */
record Fault(Kind kind, Duration after, Duration lasts, int choice) {
    private static final int MOST_AT_ONCE = 4;

    /** A round has at most one fault for each. */
    private enum Part {
        INSTANCE,
        BROKER,
        BROKER_NETWORK,
        DATABASE,
        DATABASE_NETWORK,
        RECEIVER_NETWORK
    }

    enum Kind {
        KILL_INSTANCE(Part.INSTANCE, 2, 0, 1),
        /** Too briefly for the broker to notice. */
        STALL_INSTANCE(Part.INSTANCE, 8, 1, 3),
        /** Until the broker has given its messages to the other instance. */
        FREEZE_INSTANCE(Part.INSTANCE, 0, 16, 17),
        ROLLING_RESTART(Part.INSTANCE, 0, 0, 0),
        KILL_LEADER(Part.BROKER, 1, 0, 1),
        KILL_CLUSTER(Part.BROKER, 0, 0, 0),
        MEMORY_ALARM(Part.BROKER, 1, 1, 3),
        CUT_PARTITION(Part.BROKER, 4, 2, 4),
        /** Long enough for the others to elect new leaders. */
        SILENT_PARTITION(Part.BROKER, 1, 10, 12),
        CUT_BROKER(Part.BROKER_NETWORK, 10, 0, 2),
        SILENT_BROKER(Part.BROKER_NETWORK, 1, 6, 9),
        CRASH_DATABASE(Part.DATABASE, 3, 0, 1),
        FAIL_OVER_DATABASE(Part.DATABASE, 1, 0, 2),
        FULL_DISK(Part.DATABASE, 1, 3, 5),
        READ_ONLY_DATABASE(Part.DATABASE, 2, 1, 3),
        LOST_COMMIT_REPLY(Part.DATABASE, 3, 0, 0),
        CUT_DATABASE(Part.DATABASE_NETWORK, 8, 0, 2),
        SILENT_DATABASE(Part.DATABASE_NETWORK, 2, 2, 6),
        CUT_RECEIVERS(Part.RECEIVER_NETWORK, 8, 1, 2);

        private final Part part;

        /** How likely it is to come a second time. Slow faults are rare. */
        private final int weight;

        private final int leastSeconds;
        private final int mostSeconds;

        Kind(Part part, int weight, int leastSeconds, int mostSeconds) {
            this.part = part;
            this.weight = weight;
            this.leastSeconds = leastSeconds;
            this.mostSeconds = mostSeconds;
        }

        /** Whether it can keep Warren from recording a mail or a call that the other side has taken. */
        boolean explainsRepeats() {
            return switch (part) {
                case INSTANCE -> this == KILL_INSTANCE || this == FREEZE_INSTANCE;
                case BROKER, BROKER_NETWORK -> false;
                case DATABASE, DATABASE_NETWORK, RECEIVER_NETWORK -> true;
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Each kind once, as far as the count allows, and the rest by weight; in the seed's order, and in rounds. */
    static List<List<Fault>> plan(long seed, int count, List<Kind> kinds) {
        Random random = new Random(seed);
        List<List<Fault>> rounds = new ArrayList<>();
        for (Kind kind : draw(random, count, kinds)) {
            List<Fault> round = rounds.stream()
                    .filter(others -> others.size() < MOST_AT_ONCE
                            && others.stream().noneMatch(other -> other.kind.part == kind.part))
                    .findFirst()
                    .orElseGet(ArrayList::new);
            if (round.isEmpty()) {
                rounds.add(round);
            }
            round.add(new Fault(
                    kind,
                    Duration.ofMillis(round.isEmpty() ? 0 : random.nextInt(1000)),
                    Duration.ofMillis(random.nextInt(1000 * kind.leastSeconds, 1000 * kind.mostSeconds + 1)),
                    random.nextInt(Integer.MAX_VALUE)));
        }
        return rounds;
    }

    private static List<Kind> draw(Random random, int count, List<Kind> kinds) {
        List<Kind> drawn = new ArrayList<>(kinds);
        Collections.shuffle(drawn, random);
        List<Kind> weighted = kinds.stream()
                .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                .toList();
        List<Kind> urn = weighted.isEmpty() ? kinds : weighted;
        while (drawn.size() < count) {
            drawn.add(random.nextInt(drawn.size() + 1), urn.get(random.nextInt(urn.size())));
        }
        return drawn.subList(0, count);
    }

    <T> T pick(List<T> candidates) {
        return candidates.get(choice % candidates.size());
    }
}
