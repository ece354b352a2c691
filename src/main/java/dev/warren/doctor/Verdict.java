package dev.warren.doctor;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Collects what one rule found and what it could not see. A rule reads lists through it, so no gap is forgotten. */
final class Verdict {
    static final int MOST_FINDINGS = 50;

    private static final Comparator<Finding> URGENT_FIRST = Comparator.comparing(Finding::severity);

    private final String rule;
    private final List<Finding> findings = new ArrayList<>();
    private final Set<String> gaps = new LinkedHashSet<>();
    private int leftOut;

    Verdict(String rule) {
        this.rule = rule;
    }

    static Report report(List<Verdict> verdicts, Instant at) {
        return new Report(
                verdicts.stream()
                        .flatMap(Verdict::findings)
                        .sorted(URGENT_FIRST)
                        .toList(),
                verdicts.stream()
                        .filter(verdict -> !verdict.gaps.isEmpty())
                        .map(verdict -> new Unchecked(verdict.rule, String.join(" ", verdict.gaps)))
                        .toList(),
                at);
    }

    /** The items that have all the fields. Any others, and the list's own gaps, leave the rule unchecked. */
    List<Item> read(Listing listing, String... fields) {
        gaps.addAll(listing.gaps());
        List<Item> usable = new ArrayList<>();
        Set<String> missing = new TreeSet<>();
        List<String> names = new ArrayList<>();
        for (Item item : listing.items()) {
            List<String> lacks =
                    Stream.of(fields).filter(field -> !item.has(field)).toList();
            if (lacks.isEmpty()) {
                usable.add(item);
            } else {
                missing.addAll(lacks);
                names.add(item.name());
            }
        }
        names.removeIf(String::isEmpty);
        if (!missing.isEmpty()) {
            gaps.add("The broker reports no " + String.join(" or ", missing)
                    + (names.isEmpty() ? "" : " for " + Words.some(names)) + ".");
        }
        return usable;
    }

    /** For a rule that rests on message counters, which look idle when the broker keeps none. */
    void needsTraffic(Snapshot broker) {
        gaps.addAll(broker.trafficGaps());
    }

    void unchecked(String why) {
        gaps.add(why);
    }

    void found(String subject, String evidence, Advice advice) {
        findings.add(new Finding(rule, advice.severity(), subject, evidence, advice.risk(), advice.fix()));
        if (findings.size() > MOST_FINDINGS) {
            findings.sort(URGENT_FIRST);
            findings.remove(MOST_FINDINGS);
            leftOut++;
        }
    }

    private Stream<Finding> findings() {
        if (leftOut == 0) {
            return findings.stream();
        }
        Finding more = new Finding(
                rule,
                Severity.INFO,
                Words.number(leftOut) + " more",
                "Only the " + MOST_FINDINGS + " most severe findings of this rule are listed.",
                "The others are of the same kind.",
                "Mend those listed, and the next ones appear.");
        return Stream.concat(findings.stream(), Stream.of(more));
    }
}
