package dev.warren.doctor;

import dev.warren.config.Settings;
import dev.warren.doctor.Report.Finding;
import dev.warren.doctor.Report.Unchecked;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Settings and look-ups that the doctor's tests share. */
final class Fixtures {
    static final int RULES = 19;

    private Fixtures() {}

    static Settings settings(String virtualHost, String management, String... keysAndValues) {
        Map<String, String> keys = new HashMap<>();
        keys.put("warren.broker.uri", "amqp://127.0.0.1/" + virtualHost);
        keys.put("warren.broker.management.uri", management);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            keys.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return Settings.read(keys.keySet(), keys::get, Set.of());
    }

    static BrokerSnapshot snapshot(String management) {
        return SnapshotReader.read(new ManagementClient(settings("", management)));
    }

    static Report examine(BrokerSnapshot broker, Thresholds limits) {
        return RuleResult.report(Rules.apply(broker, limits), Instant.EPOCH);
    }

    static List<Finding> findings(Report report, String rule) {
        return report.findings().stream()
                .filter(finding -> finding.rule().equals(rule))
                .toList();
    }

    /** Why each rule is unchecked. */
    static Map<String, String> unchecked(Report report) {
        return report.unchecked().stream().collect(Collectors.toMap(Unchecked::rule, Unchecked::why));
    }
}
