package dev.warren.doctor;

import dev.warren.doctor.Report.Finding;
import dev.warren.doctor.Report.Severity;
import dev.warren.doctor.Report.Unchecked;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Collects what one rule found and what it could not see. A rule reads lists through it, so no gap is forgotten. */
final class RuleResult {
    static final int MAX_FINDINGS = 50;

    private static final Comparator<Finding> URGENT_FIRST = Comparator.comparing(Finding::severity);

    private final String rule;
    private final List<Finding> findings = new ArrayList<>();
    private final Set<String> gaps = new LinkedHashSet<>();
    private int leftOut;

    RuleResult(String rule) {
        this.rule = rule;
    }

    static Report report(List<RuleResult> results, Instant at) {
        return new Report(
                results.stream()
                        .flatMap(RuleResult::findings)
                        .sorted(URGENT_FIRST)
                        .toList(),
                results.stream()
                        .filter(result -> !result.gaps.isEmpty())
                        .map(result -> new Unchecked(result.rule, String.join(" ", result.gaps)))
                        .toList(),
                at);
    }

    /** The items that have all the fields. Any others, and the list's own gaps, leave the rule unchecked. */
    List<ApiObject> read(ApiList listing, String... fields) {
        gaps.addAll(listing.gaps());
        List<ApiObject> usable = new ArrayList<>();
        Set<String> missing = new TreeSet<>();
        List<String> names = new ArrayList<>();
        for (ApiObject item : listing.items()) {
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
                    + (names.isEmpty() ? "" : " for " + FindingText.firstFew(names)) + ".");
        }
        return usable;
    }

    /** For a rule that rests on message counters, which look idle when the broker keeps none. */
    void needsTraffic(BrokerSnapshot broker) {
        gaps.addAll(broker.trafficGaps());
    }

    void unchecked(String why) {
        gaps.add(why);
    }

    void found(String subject, String evidence, FindingType type) {
        findings.add(new Finding(rule, type.severity(), subject, evidence, type.risk(), type.fix()));
        if (findings.size() > MAX_FINDINGS) {
            findings.sort(URGENT_FIRST);
            findings.remove(MAX_FINDINGS);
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
                FindingText.number(leftOut) + " more",
                "Only the " + MAX_FINDINGS + " most severe findings of this rule are listed.",
                "The others are of the same kind.",
                "Fix those listed, and the next ones appear.");
        return Stream.concat(findings.stream(), Stream.of(more));
    }
}
