package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.consumer.Case.Fate;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Keeps the messages of an ordered queue behind whatever is open for their key. */
final class Lines {
    private Lines() {}

    /**
     * Parks or defers each case that is not next in its line.
     *
     * @param open for each key, its oldest open rows: more of them than there are cases
     */
    static void keep(List<Case> cases, Map<ByteBuffer, List<UUID>> open) {
        Map<ByteBuffer, List<Case>> byKey = cases.stream()
                .filter(one -> one.orderKey != null)
                .collect(Collectors.groupingBy(one -> ByteBuffer.wrap(requireNonNull(one.orderKey))));
        byKey.forEach((key, line) -> keepLine(line, new ArrayList<>(open.getOrDefault(key, List.of()))));
    }

    private static void keepLine(List<Case> cases, List<UUID> ahead) {
        boolean deferring = false;
        boolean blocked = false;
        for (Case one : cases) {
            UUID own = one.row == null ? null : one.row.id();
            // A row that is stored now goes to the end of the line, behind those that are open already.
            boolean next = ahead.isEmpty() ? !blocked : ahead.get(0).equals(own);
            if (deferring && one.fate != Fate.SKIP) {
                one.fate = Fate.DEFER;
            } else if (!next && one.fate != Fate.SKIP && one.fate != Fate.CONCLUDED) {
                one.fate = Fate.PARK;
            }
            deferring |= one.fate == Fate.DEFER;
            if (one.fate == Fate.RUN || one.finished()) {
                ahead.remove(own);
            } else {
                blocked = true;
            }
        }
    }
}
