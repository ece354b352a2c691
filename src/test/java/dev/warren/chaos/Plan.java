package dev.warren.chaos;

import java.time.Duration;
import java.util.List;

/**
 * What a run is to do.
 *
 * @param rounds the faults; those of one round overlap
 * @param soak how long a steady load runs in place of faults; zero for none
 * @param faketime the path of libfaketime; empty to leave the instances' clocks alone
 */
record Plan(long seed, int messages, int nodes, List<List<Fault>> rounds, Duration soak, String faketime) {
    List<Fault> faults() {
        return rounds.stream().flatMap(List::stream).toList();
    }

    boolean has(Fault.Kind kind) {
        return faults().stream().anyMatch(fault -> fault.kind() == kind);
    }

    boolean isSoak() {
        return !soak.isZero();
    }
}
